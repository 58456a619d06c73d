"""The step from a frame to its tracks and events, which every command shares."""

from __future__ import annotations

import math
from pathlib import Path

from edge_tracker import Tracker
from edge_tracker.counting import Counter, Event, Layout
from edge_tracker.frame import Frame
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.tracking.track import Track
from edge_tracker.tracking.tracker import LONGEST_STEP_S


class Pipeline:
    def __init__(
        self, layout: Layout, *, shape: str | Path | ShapeModel = "upright", moving_camera: bool = False
    ) -> None:
        self.tracker = Tracker(shape=shape, moving_camera=moving_camera)
        self.counter = Counter(layout, self.tracker.shape.anchor)
        self.tracker.ignore(layout.masks.values())
        self._seconds = math.inf

    def set_layout(self, layout: Layout) -> None:
        if layout.masks != self.counter.layout.masks:
            self.tracker.ignore(layout.masks.values())
        self.counter.set_layout(layout)

    def step(self, frame: Frame) -> tuple[list[Track], list[Event]]:
        events = self.interrupt() if frame.seconds - self._seconds > LONGEST_STEP_S else []
        self._seconds = frame.seconds
        tracks = self.tracker.update(frame)
        if self.tracker.view != "ok":
            events += self.counter.interrupt()
        return tracks, events + self.counter.update(
            tracks, frame.seconds, frame.size, self.tracker.hidden_ids, self.tracker.ended
        )

    def interrupt(self) -> list[Event]:
        """The stream has a gap here. `step` notices one by itself when the next frame comes."""
        self._seconds = math.inf
        self.tracker.interrupt()
        return self.counter.interrupt()
