"""How the kinds of shape differ. Everything else in the engine is common to them."""

from __future__ import annotations

from dataclasses import dataclass

from edge_tracker.tracking.shapes import Kind


@dataclass(slots=True)
class Traits:
    """Lengths are in body heights: the height of a silhouette, or the length of a vehicle."""

    standing: bool
    """It has a head on top, feet on the ground, and can be hidden by a nearer one."""
    rigid: bool
    """It turns as a whole, and its size says little about the next one's."""
    agility: tuple[float, float]
    """How far it may stray from its course in a second, across and along its body."""
    stretches: tuple[float, float]
    shortest: float
    """In pixels of the working size."""
    hidden_below: float
    """With less of its silhouette to itself than this, it is hidden or a duplicate."""
    longest_hidden_s: float


TRAITS: dict[Kind, Traits] = {
    "upright": Traits(True, False, (0.35, 0.2), (0.6, 2.2), 12, 0.25, 3.0),
    "overhead": Traits(False, False, (1.5, 1.5), (0.6, 1.8), 17, 0.55, 0.2),
    "vehicle": Traits(False, True, (0.5, 1.0), (0.6, 2.6), 6, 0.5, 0.5),
}
