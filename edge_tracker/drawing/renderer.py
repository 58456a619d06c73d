"""The pictures of `--render`."""

from __future__ import annotations

from collections.abc import Sequence

from edge_tracker.counting import Counter
from edge_tracker.drawing.layout import draw_layout
from edge_tracker.drawing.pen import INK, Pen
from edge_tracker.drawing.tracks import Trails, draw_inset, draw_tracks
from edge_tracker.frame import Frame, Plane
from edge_tracker.sources.pictures import for_drawing
from edge_tracker.tracking.track import Track
from edge_tracker.tracking.tracker import Tracker


class Renderer:
    """Call `draw` for every frame, after the tracker and the counter have had it."""

    def __init__(self, tracker: Tracker, counter: Counter) -> None:
        self._tracker, self._counter = tracker, counter
        self._trails = Trails(tracker.shape.anchor)

    def draw(self, frame: Frame, tracks: Sequence[Track]) -> Plane:
        """A BGR picture."""
        view, seen = self._tracker.view, self._tracker.inspect()
        pen = Pen(draw_layout(for_drawing(frame), self._counter.layout, self._counter))
        self._trails.extend(tracks, frame)
        draw_tracks(pen, tracks, seen, self._trails)
        draw_inset(pen, tracks, seen)
        count = f"count: {self._counter.count}" if view == "ok" else f"count unknown: {view}"
        pen.label(count, 8 * pen.unit, 8 * pen.unit, INK, align=(0, 0))
        return pen.image
