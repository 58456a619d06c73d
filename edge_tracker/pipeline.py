"""The step from a frame to its tracks and events, which every command and the Python API share."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path

from edge_tracker.counting import Counter, Event, Layout
from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.tracking.track import Track
from edge_tracker.tracking.tracker import LONGEST_STEP_S, Tracker, size_and_time


class Pipeline:
    """A tracker, and a counter that turns its tracks into events. `shape` and `moving_camera` are `Tracker`'s."""

    def __init__(
        self, layout: Layout, *, shape: str | Path | ShapeModel = "upright", moving_camera: bool = False
    ) -> None:
        layout.check()
        self.tracker = Tracker(shape=shape, moving_camera=moving_camera)
        self.counter = Counter(layout, self.tracker.shape.anchor)
        self.tracker.ignore(layout.masks.values())
        self._seconds = math.inf

    def set_layout(self, layout: Layout) -> None:
        """Count by another layout from the next frame on. Totals stay."""
        layout.check()
        if layout.masks != self.counter.layout.masks:
            self.tracker.ignore(layout.masks.values())
        self.counter.set_layout(layout)

    def step(self, image: Plane | Frame, seconds: float | None = None) -> tuple[list[Track], list[Event]]:
        """Take the next picture, as `Tracker.update` does. Returns who is in it, and what has become certain."""
        size, now = size_and_time(image, seconds)
        tracks = self.tracker.update(image, now)  # it notices a gap by itself
        gap, self._seconds = now - self._seconds > LONGEST_STEP_S, now
        events = self.counter.interrupt() if gap or self.tracker.view != "ok" else []
        return tracks, events + self.counter.update(tracks, now, size, self.tracker.hidden_ids, self.tracker.ended)

    def interrupt(self) -> list[Event]:
        """The stream has a gap here. `step` notices one by itself when the next frame comes."""
        self._seconds = math.inf
        self.tracker.interrupt()
        return self.counter.interrupt()

    def finish(self) -> list[Event]:
        """The stream is over: end every track and stay."""
        return self.counter.finish()

    def play(self, recording: str | Path, *, fps: float | None = None, rotate: int = 0) -> Iterator[Event]:
        """The events that `edge-tracker track` prints for a video, a folder of images or a MOTChallenge sequence."""
        from edge_tracker.sources.recording import open_recording  # PyAV is slow to load

        with open_recording(Path(recording), rotate=rotate, fps=fps) as frames:
            for frame in frames:
                yield from self.step(frame)[1]
        yield from self.finish()
