"""What the counter remembers about one track, and how that passes to the track that replaces it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from edge_tracker.counting.layout import Point
from edge_tracker.counting.lines import Passage
from edge_tracker.counting.places import WALKING_BODIES_PER_SECOND, Place
from edge_tracker.tracking.track import Box

HANDOVER_SECONDS = 1.5
HANDOVER_BODIES = 0.4


@dataclass(slots=True)
class Visitor:
    id: int
    since: float
    place: Place
    box: Box
    velocity: Point = (0.0, 0.0)
    """In the units of `Place`, per second."""
    passages: list[Passage] = field(default_factory=list)
    """One per line; empty when the way here is unknown."""
    stays: dict[str, float] = field(default_factory=dict)


def predecessor(lost: Iterable[Visitor], path: list[Place], velocity: Point) -> Visitor | None:
    """The lost visitor whom a new track, seen along `path`, most likely continues."""
    misses = [(_miss(visitor, path, velocity), visitor) for visitor in lost if visitor.passages]
    miss, visitor = min(misses, key=lambda pair: pair[0], default=(math.inf, None))
    return visitor if miss < HANDOVER_BODIES else None


def _miss(visitor: Visitor, path: list[Place], velocity: Point) -> float:
    last, (vx, vy) = visitor.place, visitor.velocity
    first = next((place for place in path if place.seconds >= last.seconds), path[-1])
    gap = first.seconds - last.seconds
    head_on = vx * velocity[0] + vy * velocity[1] < -((WALKING_BODIES_PER_SECOND * last.body) ** 2)
    if gap > HANDOVER_SECONDS or head_on:  # one who comes in as another goes out is someone else
        return math.inf
    return math.hypot(first.x - last.x - vx * gap, first.centre - last.centre - vy * gap) / max(last.body, 1e-6)
