"""Deciding when someone has crossed a line."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from edge_tracker.counting.events import LineCrossed
from edge_tracker.counting.layout import Anchor, Line, Point
from edge_tracker.counting.places import BOTTOM_BAND, MARGIN, Place

TURNING_SECONDS = 0.6
"""Nobody crosses and comes back sooner. A box does, when it jumps from a hand to its body."""
ROUNDING = 1e-9


@dataclass(slots=True)
class Passage:
    """One person's progress over one line."""

    inside: bool
    """The side on which they count as being."""
    crossed_at: float | None = None
    """When they stepped over to the other side, while they are still within the margin."""
    counted_at: float = -math.inf


class Segment(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float
    length: float

    @classmethod
    def between(cls, start: Point, end: Point) -> Segment:
        length = math.dist(start, end)
        return cls(*start, (end[0] - start[0]) / length, (end[1] - start[1]) / length, length)

    def depth(self, x: float, y: float) -> float:
        """How far a point is on the "in" side."""
        return (y - self.y) * self.cos - (x - self.x) * self.sin

    def along(self, x: float, y: float) -> float:
        return (y - self.y) * self.sin + (x - self.x) * self.cos

    def distance(self, x: float, y: float) -> float:
        along = self.along(x, y)
        return math.hypot(self.depth(x, y), max(-along, along - self.length, 0))

    def met_at(self, start: Point, end: Point) -> float | None:
        """The share of a step at which it passes through, if it does."""
        before, after = self.depth(*start), self.depth(*end)
        if (before > 0) == (after > 0):
            return None
        share = before / (before - after)
        along = self.along(*start) * (1 - share) + self.along(*end) * share
        return share if -ROUNDING <= along <= self.length + ROUNDING else None


class Gate:
    """A line, straight or with bends, in the units of `Place`."""

    def __init__(self, name: str, line: Line, anchor: Anchor, aspect: float) -> None:
        self._name, self._feet = name, (line.anchor or anchor) == "feet"
        points = [(x * aspect, y) for x, y in line.points]
        if self._feet:
            points[0], points[-1] = _to_bottom(points[0], points[1]), _to_bottom(points[-1], points[-2])
        self._segments = tuple(Segment.between(start, end) for start, end in pairwise(points) if start != end)

    @property
    def course(self) -> tuple[object, ...]:
        """Equal for two gates that differ in name alone."""
        return self._segments, self._feet

    def approach(self, place: Place) -> Passage:
        return Passage(self._depth(place) > 0)

    def follow(self, passage: Passage, before: Place, now: Place, track_id: int) -> LineCrossed | None:
        depth = self._depth(now)
        if (depth > 0) == passage.inside:
            passage.crossed_at = None
            return None
        if passage.crossed_at is None:
            step = self._anchor(before), self._anchor(now)
            shares = [share for segment in self._segments if (share := segment.met_at(*step)) is not None]
            if not shares:  # they went round an end
                passage.inside = not passage.inside
                return None
            passage.crossed_at = before.seconds + max(shares) * (now.seconds - before.seconds)
        certain = abs(depth) > MARGIN * now.body and now.seconds - passage.counted_at > TURNING_SECONDS
        return self.settle(passage, track_id) if certain else None

    def settle(self, passage: Passage, track_id: int) -> LineCrossed | None:
        """Count a step over the line, if there is one waiting."""
        if (seconds := passage.crossed_at) is None:
            return None
        passage.inside, passage.crossed_at, passage.counted_at = not passage.inside, None, seconds
        return LineCrossed(seconds, track_id, self._name, "in" if passage.inside else "out")

    def _anchor(self, place: Place) -> Point:
        return place.x, place.feet if self._feet else place.centre

    def _depth(self, place: Place) -> float:
        x, y = self._anchor(place)
        if len(self._segments) == 1:
            return self._segments[0].depth(x, y)
        distances = [segment.distance(x, y) for segment in self._segments]
        least = min(distances) + ROUNDING
        # Outside a bend two segments are equally near, and the one that is faced more squarely knows the side.
        nearest = (segment for segment, distance in zip(self._segments, distances, strict=True) if distance <= least)
        return max((segment.depth(x, y) for segment in nearest), key=abs)


def _to_bottom(end: Point, neighbour: Point) -> Point:
    """Draw on an end that stops just short of the picture's bottom, or feet cut by the picture would pass below it."""
    across, down, gap = end[0] - neighbour[0], end[1] - neighbour[1], 1 - end[1]
    if 0 < gap <= BOTTOM_BAND and down > abs(across) / 3:
        return end[0] + across * gap / down, 1.0
    return end
