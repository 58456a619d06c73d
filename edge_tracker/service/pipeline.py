"""The step from a frame to its tracks and events, which every command shares."""

from __future__ import annotations

from pathlib import Path

from edge_tracker import Tracker
from edge_tracker.counting import Counter, Event, Layout
from edge_tracker.frame import Frame
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.track import Track


class Pipeline:
    def __init__(self, layout: Layout, *, shape: str | Path | ShapeModel = "upright", moving_camera: bool = False):
        self.tracker = Tracker(shape=shape, moving_camera=moving_camera)
        self.counter = Counter(layout, self.tracker.shape.anchor)
        self.tracker.ignore(list(layout.masks.values()))

    def set_layout(self, layout: Layout) -> None:
        self.counter.set_layout(layout)
        self.tracker.ignore(list(layout.masks.values()))

    def step(self, frame: Frame) -> tuple[list[Track], list[Event]]:
        tracks = self.tracker.update(frame)
        if self.tracker.view != "ok":
            return tracks, self.counter.interrupt() + self._count(tracks, frame)
        return tracks, self._count(tracks, frame)

    def interrupt(self) -> list[Event]:
        """The stream has a gap here."""
        self.tracker.interrupt()
        return self.counter.interrupt()

    def _count(self, tracks: list[Track], frame: Frame) -> list[Event]:
        return self.counter.update(tracks, frame.seconds, frame.size, self.tracker.hidden_ids)
