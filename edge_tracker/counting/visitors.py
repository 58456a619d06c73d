"""What the counter remembers about one track."""

from __future__ import annotations

from dataclasses import dataclass, field

from edge_tracker.counting.layout import Point
from edge_tracker.counting.lines import Passage
from edge_tracker.counting.places import Place
from edge_tracker.counting.posture import Posture
from edge_tracker.tracking.track import Box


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
    """When they entered the zones that they are in."""
    elsewhere_since: dict[str, float] = field(default_factory=dict)
    """For those of them that they have stepped out of, into a neighbour."""
    posture: Posture = field(default_factory=Posture)
