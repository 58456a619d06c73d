"""Deciding when someone has crossed a line."""

from __future__ import annotations

import math
from dataclasses import dataclass

from edge_tracker.counting.events import LineCrossed
from edge_tracker.counting.layout import Anchor, Line
from edge_tracker.counting.places import MARGIN, Place

TURNING_SECONDS = 0.6
"""Nobody crosses and comes back sooner. A box does, when it jumps from a hand to its body."""


@dataclass(slots=True)
class Passage:
    """One person's progress over one line."""

    inside: bool
    """The side on which they count as being."""
    crossed_at: float | None = None
    """When they stepped over to the other side, while they are still within the margin."""
    counted_at: float = -math.inf


class Gate:
    """A line in the units of `Place`."""

    def __init__(self, name: str, line: Line, anchor: Anchor, aspect: float) -> None:
        (x0, self._y), (x1, y1) = line.points
        self._name, self._feet, self._x = name, (line.anchor or anchor) == "feet", x0 * aspect
        dx, dy = (x1 - x0) * aspect, y1 - self._y
        self._length = math.hypot(dx, dy)
        self._cos, self._sin = dx / self._length, dy / self._length

    @property
    def course(self) -> tuple[float, ...]:
        """Equal for two gates that differ in name alone."""
        return self._x, self._y, self._cos, self._sin, self._length, self._feet

    def approach(self, place: Place) -> Passage:
        return Passage(self._depth(place) > 0)

    def follow(self, passage: Passage, before: Place, now: Place, track_id: int) -> LineCrossed | None:
        depth = self._depth(now)
        if (depth > 0) == passage.inside:
            passage.crossed_at = None
            return None
        if passage.crossed_at is None:
            depth_before = self._depth(before)
            share = depth_before / (depth_before - depth)
            along = self._along(before) * (1 - share) + self._along(now) * share
            if not 0 <= along <= self._length:
                passage.inside = not passage.inside
                return None
            passage.crossed_at = before.seconds + share * (now.seconds - before.seconds)
        certain = abs(depth) > MARGIN * now.body and now.seconds - passage.counted_at > TURNING_SECONDS
        return self.settle(passage, track_id) if certain else None

    def settle(self, passage: Passage, track_id: int) -> LineCrossed | None:
        """Count a step over the line, if there is one waiting."""
        if (seconds := passage.crossed_at) is None:
            return None
        passage.inside, passage.crossed_at, passage.counted_at = not passage.inside, None, seconds
        return LineCrossed(seconds, track_id, self._name, "in" if passage.inside else "out")

    def _depth(self, place: Place) -> float:
        return ((place.feet if self._feet else place.centre) - self._y) * self._cos - (place.x - self._x) * self._sin

    def _along(self, place: Place) -> float:
        return ((place.feet if self._feet else place.centre) - self._y) * self._sin + (place.x - self._x) * self._cos
