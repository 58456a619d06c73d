"""The pictures of `--render`."""

from __future__ import annotations

from collections.abc import Sequence

from edge_tracker.counting import Counter
from edge_tracker.drawing.film import Film
from edge_tracker.drawing.insets import with_insets
from edge_tracker.drawing.layout import draw_layout
from edge_tracker.drawing.pen import INK, Pen
from edge_tracker.drawing.tracks import Trails, draw_tracks
from edge_tracker.frame import Frame
from edge_tracker.tracking.track import Track
from edge_tracker.tracking.tracker import Tracker


class Renderer:
    """Call `add` for every frame, after the tracker and the counter have had it."""

    def __init__(self, tracker: Tracker, counter: Counter, film: Film) -> None:
        self._tracker, self._counter, self._film = tracker, counter, film
        self._trails = Trails(tracker.shape.anchor)

    def add(self, frame: Frame, tracks: Sequence[Track]) -> None:
        self._trails.extend(tracks, frame)
        if (image := self._film.canvas(frame)) is None:
            return
        view, seen = self._tracker.view, self._tracker.inspect()
        pen = Pen(draw_layout(image, self._counter.layout, self._counter))
        draw_tracks(pen, tracks, seen, self._trails)
        count = f"count: {self._counter.count}" if view == "ok" else f"count unknown: {view}"
        pen.label(count, 8 * pen.unit, 8 * pen.unit, INK, align=(0, 0))
        self._film.add(with_insets(pen, seen), frame.seconds)
