"""How the kinds of shape differ. Everything else in the engine is common to them."""

from __future__ import annotations

from typing import NamedTuple

from edge_tracker.tracking.layers.shapes import Kind


class Traits(NamedTuple):
    """Lengths are in body heights: the height of a silhouette, or the length of a vehicle."""

    kind: Kind
    standing: bool
    """It has a head on top and feet on the ground, and a nearer one can hide it."""
    rigid: bool
    """It turns as a whole, and moves along its length."""
    agility: tuple[float, float]
    """How far it may stray from its course in a second, across and along its body."""
    inertia: float
    """How firmly its place is tied to the prediction in the affine fit."""
    firmness: float
    """The same for its size and lean, against a standing person's."""
    stretches: tuple[float, float]
    shortest: float
    """In pixels of the working size."""
    hidden_below: float
    """With less of its silhouette to itself than this, it is hidden or a duplicate."""

    @property
    def least_height(self) -> float:
        """A layer may shrink a little below the shortest that can start one."""
        return 0.7 * self.shortest


TRAITS: dict[Kind, Traits] = {
    "upright": Traits(
        "upright", standing=True, rigid=False, agility=(0.35, 0.2), inertia=2000, firmness=1, stretches=(0.6, 2.2),
        shortest=12, hidden_below=0.25,
    ),
    "overhead": Traits(
        "overhead", standing=False, rigid=False, agility=(1.5, 1.5), inertia=100, firmness=0.4, stretches=(0.6, 1.8),
        shortest=17, hidden_below=0.55,
    ),
    "vehicle": Traits(
        "vehicle", standing=False, rigid=True, agility=(0.5, 1.0), inertia=100, firmness=0.4, stretches=(0.6, 2.6),
        shortest=6, hidden_below=0.5,
    ),
}  # fmt: skip
