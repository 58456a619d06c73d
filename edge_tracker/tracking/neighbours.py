"""Ways in which a layer may be no object of its own, but a piece or an image of the one beside it."""

from __future__ import annotations

from edge_tracker.tracking.boxes import area, grown, nesting, shared_area
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.traits import Traits

WITHIN = 0.65
"""The share of a box that lies in another."""
WHOLE_PERSON = 2.5
"""A score that no limb reaches."""


def belongs_to_another(layer: Layer, layers: list[Layer], traits: Traits) -> bool:
    return is_limb(layer, layers) or is_under(layer, layers, traits) or _is_reflection(layer, layers, traits)


def is_limb(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it is beside a much larger layer, whose arm, leg or bag it may be."""
    if layer.usual_size and layer.score > WHOLE_PERSON:  # someone further off
        return False
    large = 2 * area(layer.box)
    return any(
        shared_area(layer.box, grown(other.box, 0.2 * other.body.height))
        for other in layers
        if other.score > -2 and area(other.box) > large
    )


def _is_reflection(layer: Layer, layers: list[Layer], traits: Traits) -> bool:
    """Whether it is a poor figure that hangs from the feet of a track."""
    body = layer.body
    return (
        traits.standing
        and layer.score < 2
        and any(
            other.id
            and abs(other.body.x - body.x) < 0.25 * body.height
            and -0.1 * body.height < body.y - other.box[3] < 0.7 * body.height
            for other in layers
        )
    )


def is_under(layer: Layer, layers: list[Layer], traits: Traits) -> bool:
    """Seen from above, two bodies cannot share a spot."""
    return not traits.standing and any(
        other.id and nesting(layer.box, other.box) > WITHIN and area(other.box) > area(layer.box) for other in layers
    )


def is_part(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it lies within a layer whose foreground looks like one whole object."""
    return any(other.score > max(layer.score + 2, 0) and nesting(layer.box, other.box) > WITHIN for other in layers)
