"""Evidence from an answer of the network."""

from __future__ import annotations

from typing import NamedTuple

from edge_tracker.tracking.existence.belief import add
from edge_tracker.tracking.existence.weights import (
    CLUTTERED,
    ENTERED,
    EVEN_LOGIT,
    EVEN_LOGIT_LIVELY,
    EVEN_LOGIT_STILL,
    FEW_MISSES,
    IN_CLUTTER,
    INDEPENDENT_ANSWERS,
    LARGE_WALKER,
    MISS,
    MISS_OF_A_MOVER,
    MISS_OF_NEW_COLOURS,
    MISS_UNPROVEN,
    NOTHING_THERE,
    ONCE_SOMETHING_ELSE,
    OVER_OTHERS,
    PART,
    PER_LOGIT,
    PROVING_DETECTIONS,
    SAME_BOX,
    SECOND_OPINION,
    SHAPE_OVER_OTHERS,
    SMALL_FIGURE,
    SOMETHING_ELSE,
    STRONGEST_ANSWER,
    SURE,
    SWAYING,
    ramp,
)
from edge_tracker.tracking.layers.colours import SAME_LOOK, look_distance, overall
from edge_tracker.tracking.layers.layer import Layer, Signature
from edge_tracker.tracking.layers.traits import Traits


class Verdict(NamedTuple):
    """What the network said of a layer."""

    detected: bool
    person: float
    other: float
    """Logits: its detection's, or else the highest on it."""
    pixels: float
    """Its length in the network's input, had it not been enlarged."""
    news: float
    """From 0 to 1: how much of its own it had changed since the network was last asked."""
    presumed: float
    liveliness: float
    part: float = 0.0
    """From 0 to 1: how surely it is a piece of someone whom another layer follows."""
    overlap: float = 0.0
    """The IoU of its detection."""


def even_logit(traits: Traits) -> float:
    """The answer that is neither for nor against."""
    return EVEN_LOGIT[traits.kind]


def even_logit_in_place(liveliness: float, pixels: float) -> float:
    """The same for a figure that goes nowhere."""
    lively, small = ramp(liveliness, 0.01, 0.15), ramp(pixels, 60, 30)
    return EVEN_LOGIT_STILL + (EVEN_LOGIT_LIVELY - EVEN_LOGIT_STILL) * lively + SMALL_FIGURE * small


def hear(layer: Layer, verdict: Verdict, traits: Traits) -> None:
    """Add what the network said."""
    belief, even = layer.belief, even_logit(traits)
    if belief.in_background and belief.log_odds < SURE:
        even = even_logit_in_place(verdict.liveliness, verdict.pixels)
        even += SWAYING * ramp(verdict.liveliness, 0.4, 0.7)
    elif not layer.id:
        in_place = even_logit_in_place(verdict.liveliness, verdict.pixels)
        in_place = (even + in_place) / 2 if traits.standing else max(in_place, EVEN_LOGIT["upright"])
        even += (in_place - even) * ramp(layer.travel, 1.2, 0.4)
        even += IN_CLUTTER * traits.standing * ramp(verdict.liveliness, *CLUTTERED)
    even += ONCE_SOMETHING_ELSE * (belief.was_other and not layer.id)
    small = ramp(verdict.pixels, 70, 50)
    # Seen steeply, someone in a shawl looks like an animal, but a large figure's silhouette tells them apart.
    other = verdict.other - SHAPE_OVER_OTHERS * traits.standing * (1 - small) * ramp(belief.silhouette, 0, 1.5)
    if traits.standing and not layer.id:
        belief.was_other &= small > 0 or other > verdict.person
        even -= LARGE_WALKER * (1 - small) * ramp(layer.travel, 0.4, 1.2) * ramp(belief.silhouette, -1, 1)
        even = max(even, other + OVER_OTHERS * small)
    odds = min(max(PER_LOGIT * (verdict.person - even), -STRONGEST_ANSWER), STRONGEST_ANSWER)
    if other > max(verdict.person, -1):
        odds = min(odds, 0) + SOMETHING_ELSE
        belief.was_other |= traits.standing and other > verdict.person + 1.2 - 0.8 * small
    colours, belief.last_answer = overall(layer.fit.look.signature()), verdict.person
    belief.amid_clutter = verdict.liveliness < CLUTTERED[0]
    if verdict.detected and odds > 0:
        belief.detections += verdict.news > 0.5
        belief.was_other &= odds < 1
        belief.whole |= verdict.overlap > SAME_BOX and odds > STRONGEST_ANSWER / 2 and layer.fit.in_view > ENTERED
        belief.proven |= belief.detections >= PROVING_DETECTIONS
        belief.detected_at, belief.misses, belief.colours = max(belief.weighed_at, belief.stirred_at), 0, colours
        belief.detected_place = layer.body.x, layer.body.y
        # What its shape said against it is explained by a posture that the network knows.
        forgiven = 0 if layer.id else -min(belief.log_odds, 0) * min(odds, 1)
        evidence = (forgiven + odds) * verdict.news
        if belief.in_background and not layer.id:
            evidence = min(evidence, max(INDEPENDENT_ANSWERS * odds - belief.log_odds, 0))
        add(layer, evidence)
        return
    belief.misses += 1
    if verdict.part:
        add(layer, -STRONGEST_ANSWER * PART * verdict.part)
    else:
        if not layer.id and belief.detections and belief.in_background:
            odds *= max(verdict.news, SECOND_OPINION)
        add(layer, min(odds, 0) * _weight_of_a_miss(layer, verdict, colours, traits))


def _weight_of_a_miss(layer: Layer, verdict: Verdict, colours: Signature, traits: Traits) -> float:
    belief, fit = layer.belief, layer.fit
    flat = ramp(verdict.person, -2, -3.5)
    weight = (
        (MISS[traits.kind] * (1 - flat) + MISS["upright"] * flat) * fit.in_view * fit.own * ramp(verdict.pixels, 12, 32)
    )
    if layer.id:
        unlike = ramp(look_distance(belief.colours or colours, colours) / SAME_LOOK, 0.9, 2)
        unlike = max(unlike, 2 * ramp(verdict.person, *NOTHING_THERE))
        unlike *= belief.misses <= 3 * FEW_MISSES  # later, it is the light that has changed
        travelled = ramp(layer.distance_from(belief.detected_place), 0.8, 2) * ramp(layer.pace, 0.1, 0.3)
        unproven = 0 if belief.proven else ramp(belief.detections, PROVING_DETECTIONS, 0)
        unproven = max(unproven, belief.in_background * ramp(belief.log_odds, SURE + 1, SURE - 1))
        weight *= MISS_OF_A_MOVER * travelled + MISS_OF_NEW_COLOURS * unlike + MISS_UNPROVEN * unproven
    # Presumed foreground is there on the network's word alone.
    denied = ramp(verdict.presumed, 0.1, 0.4) * ramp(verdict.person, -1, -2.5)
    return max(weight, denied * fit.own / (fit.in_view + 0.01))
