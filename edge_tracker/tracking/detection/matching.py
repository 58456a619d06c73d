"""Which detection belongs to which layer."""

from __future__ import annotations

import math

from edge_tracker.tracking.boxes import Bounds, area, hull, iou, nesting, shared_area
from edge_tracker.tracking.detection.guesses import is_standing
from edge_tracker.tracking.detection.network import Detection
from edge_tracker.tracking.layers.layer import Layer

LEAST_IOU, LEAST_IOU_OF_A_GUESS = 0.3, 0.45
NESTED_IOU = 0.4
"""A box that lies wholly in another counts as overlapping it this much."""
TRACK_FIRST, PER_LOG_ODDS, PER_LOGIT = 0.2, 0.015, 0.1


def without_parts(found: list[Detection]) -> list[Detection]:
    """A weak box that is nested with a likelier one is a piece of that person, or them with something else."""
    kept: list[Detection] = []
    for one in found:
        if not any(nesting(one.box, other.box) > 0.8 and one.person < min(other.person - 0.3, 0.2) for other in kept):
            kept.append(one)
    return kept


def is_the_head_of(box: Bounds, layer: Layer) -> bool:
    """Whether a detection is only the top of a track, which the network takes for someone cut off."""
    whole = layer.box
    inside = layer.id > 0 and shared_area(box, whole) > 0.75 * area(box) and area(box) < 0.5 * area(whole)
    return inside and abs(box[1] - whole[1]) < 0.15 * (whole[3] - whole[1]) and not is_standing(box)


def match(boxes: dict[Layer, Bounds], found: list[Detection]) -> dict[Layer, Detection]:
    """Greedily by overlap, with the surer layers and detections first."""
    pairs, heads = [], {one: layer for one in found for layer in boxes if is_the_head_of(one.box, layer)}
    for layer, box in boxes.items():
        nested = NESTED_IOU if layer.id or layer.belief.log_odds > 1 else 0
        precedence = TRACK_FIRST * (layer.id > 0) + PER_LOG_ODDS * layer.belief.log_odds
        for one in (one for one in found if shared_area(box, one.box) and heads.get(one, layer) is layer):
            if (overlap := max(iou(box, one.box), nested * nesting(box, one.box))) > (
                LEAST_IOU if nested else LEAST_IOU_OF_A_GUESS
            ):
                pairs.append((overlap + precedence + PER_LOGIT * math.tanh(one.person), layer, one))
    matches: dict[Layer, Detection] = {}
    for _, layer, one in sorted(pairs, key=lambda pair: -pair[0]):
        if layer not in matches and one not in matches.values():
            matches[layer] = one
    return matches


def are_two(box: Bounds, first: Bounds, second: Bounds) -> bool:
    """Whether a layer's box is on two people: they are side by side and alike in size, and it fits both better."""
    distinct = nesting(first, second) < 0.65 and 0.5 < area(second) / area(first) < 2
    return distinct and nesting(box, second) > 0.5 and iou(box, hull(first, second)) > iou(box, first)
