"""Whether each layer is there, and is what the tracker looks for: one log odds, to which every cue adds.

Evidence comes from change in the picture. Nothing is taken from a track for time alone.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from edge_tracker.tracking.background.model import Outline
from edge_tracker.tracking.boxes import area, grown, shared_area
from edge_tracker.tracking.layers.colours import SAME_LOOK, look_distance, overall
from edge_tracker.tracking.layers.layer import Layer, Signature
from edge_tracker.tracking.layers.traits import Traits

LEAST, MENDS, CONFIRMS, SURE, MOST = -2.4, 1.0, 4.0, 7.0, 10.0
"""The log odds at which a track ends, a layer may continue a hidden one, becomes a track, and needs no more proof."""

# Per second, while it lasts.
ABSENT = 22.0
HIDDEN = {"upright": 4.0, "overhead": 25.0, "vehicle": 20.0}
REGAINED, TOO_SMALL = 12.0, 30.0
SMALL_STATURES = {"upright": (0.5, 0.35), "overhead": (0.6, 0.4), "vehicle": (0.45, 0.3)}
"""A child is taller than the first, and a hand or a pet is shorter than the second."""
SILHOUETTE_ALONE, SILHOUETTE_WITH_NETWORK, SILHOUETTE_OF_A_TRACK = 8.0, 4.0, 1.0
"""Times the log odds of one look, which count for at most STRONGEST_LOOK, since frames err alike."""
STRONGEST_LOOK = 3.0

# In the log odds of one look.
PRIOR = {"upright": -0.7, "overhead": 0.1, "vehicle": 0.3}
TRAVEL = {"overhead": 4.0, "vehicle": 0.0}
SEEN_ARRIVING = 2.0

# For each answer of the network.
EVEN_LOGIT = {"upright": -0.2, "overhead": -1.0}
EVEN_LOGIT_STILL, EVEN_LOGIT_LIVELY, SMALL_FIGURE = 0.4, -1.0, 1.4
"""For a figure in the background. Furniture is much commoner there than people, but does not stir by itself."""
PER_LOGIT, STRONGEST_ANSWER = 3.0, 4.5
SOMETHING_ELSE, PART = -3.0, 0.5
MISS = {"upright": 0.8, "overhead": 0.3}
"""How much a miss means, for each view."""
MISS_OF_A_TRACK, MISS_OF_A_MOVER, MISS_OF_NEW_COLOURS, MISS_UNPROVEN = 0.01, 0.3, 0.4, 0.8
"""The network often misses someone who sits or lies. It says more of what travels, or no longer looks the same."""

PROVING_DETECTIONS, GONE_LOGIT = 3, -1.5
"""Clothes can have the edges of a ghost, so the network must agree that a track is one."""

LEAST_SUPPORT, LEAST_IN_VIEW = 0.22, 0.15
ENTERED, ENTERING_S = 0.95, 0.6
LEAST_TRAVEL, SHORTEST_VISIT_S = 0.1, 0.25
SILHOUETTE_MEMORY_S, DETECTION_MEMORY_S = 0.2, 1.0
STILL_S, HOPELESS_S = 0.7, 1.0
"""An unconfirmed layer is dropped after this long without stirring, or at the least log odds."""
SETTLED_EVERY_S = 0.4
PART_MEMORY_S = 0.4
"""At the picture's edge, a leg outlasts its body."""


class Cues(NamedTuple):
    """One look at a layer's foreground."""

    silhouette: float
    outline: Outline
    presumed: float
    """The share of it that is foreground only because the network saw it in the background."""
    upset: float
    """How much of the view is unexplained."""
    stirring: bool
    stature: float
    """Its height against the usual one at its spot, or 1 if that is not known."""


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


def ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0.0), 1.0)


def recognised(layer: Layer) -> bool:
    """Whether the network knew it for a person, and nothing much has changed since."""
    belief = layer.belief
    return belief.stirred_at - belief.detected_at < DETECTION_MEMORY_S and belief.misses < 2 and belief.log_odds > 0


def explains_its_foreground(layer: Layer) -> bool:
    if layer.belief.log_odds > SURE:
        return layer.belief.silhouette > 0.3 or layer.fit.own < 0.8 * layer.fit.in_view or recognised(layer)
    return layer.belief.silhouette > 1.3 or recognised(layer)


def needs_weighing(layer: Layer, seconds: float) -> bool:
    belief, fit = layer.belief, layer.fit
    settled = belief.log_odds > SURE and not belief.unseen and fit.support > 0.5 and fit.in_view > 0.5
    return not settled or seconds - belief.weighed_at >= SETTLED_EVERY_S


def is_confirmed(layer: Layer, *, network: bool) -> bool:
    """Whether an unconfirmed layer has become a track. Leaves, doors and posters get nowhere, and do not stir alone."""
    belief = layer.belief
    if belief.log_odds < CONFIRMS or belief.seen_at < belief.weighed_at or (network and not layer.inquiry.asks):
        return False
    if layer.fit.in_view < ENTERED and layer.moving and belief.weighed_at - layer.born < ENTERING_S:
        return False  # its size and colours will be plain in a moment
    # The less it looks the part, the further it must go.
    far = LEAST_TRAVEL + 2 / layer.body.height + 0.15 * min(max(3 - belief.silhouette, 0), 3)
    return belief.detections > 1 or (layer.travel > far and belief.weighed_at - layer.born > SHORTEST_VISIT_S)


def has_ended(layer: Layer) -> bool:
    belief = layer.belief
    if layer.fit.in_view < LEAST_IN_VIEW:
        return True
    if layer.id:
        return belief.log_odds <= LEAST
    still_s = STILL_S * (3 if recognised(layer) else 1)
    stale = belief.weighed_at - belief.stirred_at > still_s or belief.weighed_at - belief.hopeful_at > HOPELESS_S
    return stale or belief.unseen > 3 + max(belief.log_odds, 0)


def weigh(layer: Layer, cues: Cues, layers: list[Layer], traits: Traits, seconds: float, *, network: bool) -> None:
    belief, fit = layer.belief, layer.fit
    dt, belief.weighed_at = min(seconds - belief.weighed_at, 0.5), seconds
    belief.silhouette += (max(cues.silhouette, -5) - belief.silhouette) * (1 - math.exp(-dt / SILHOUETTE_MEMORY_S))
    belief.in_background &= cues.presumed > 0.1
    if cues.stirring:
        belief.stirred_at = seconds
    if rate := _out_of_sight(layer, cues, traits):
        loss = rate * min(dt, 0.25)
        belief.unseen += loss
        _add(layer, -loss)
        return
    regained, belief.seen_at = min(belief.unseen, REGAINED * dt), seconds
    belief.unseen -= regained
    odds = _odds_of_a_look(layer, cues, layers, traits)
    if not layer.id:
        regained -= dt * TOO_SMALL * ramp(cues.stature, *SMALL_STATURES[traits.kind])
    if layer.id:  # only while it moves and stands clear, so that someone who sits loses nothing
        weight = SILHOUETTE_OF_A_TRACK * ramp(layer.pace, 0.05, 0.25) * (fit.own > 0.7 * fit.in_view)
        weight *= 0.3 if odds < 0 and (not network or recognised(layer)) else 1
    else:
        weight = (SILHOUETTE_WITH_NETWORK if network else SILHOUETTE_ALONE) * min(max(layer.pace, 1), 3)
        weight *= 0.1 if odds < 0 and recognised(layer) else 1
    most = STRONGEST_LOOK * fit.own * min(1, cues.outline.restless / 0.7)
    most = most if layer.id or belief.log_odds < CONFIRMS else 0
    _add(layer, regained + dt * weight * (1 - cues.presumed) * min(max(odds, -STRONGEST_LOOK), most))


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
    elif not layer.id and layer.travel < 0.25 and belief.weighed_at - layer.born > 0.4:
        even = (even + even_logit_in_place(verdict.liveliness, verdict.pixels)) / 2
    odds = min(max(PER_LOGIT * (verdict.person - even), -STRONGEST_ANSWER), STRONGEST_ANSWER)
    if verdict.other > max(verdict.person, -1):
        odds = min(odds, 0) + SOMETHING_ELSE
    colours, belief.last_answer = overall(layer.fit.look.signature()), verdict.person
    if verdict.detected and odds > 0:
        belief.detections += verdict.news > 0.5
        belief.detected_at, belief.misses, belief.colours = max(belief.weighed_at, belief.stirred_at), 0, colours
        belief.detected_place = layer.body.x, layer.body.y
        # What its shape said against it is explained by a posture that the network knows.
        forgiven = 0 if layer.id else -min(belief.log_odds, 0) * min(odds, 1)
        _add(layer, (forgiven + odds) * verdict.news)
        return
    belief.misses += 1
    if verdict.part:
        _add(layer, -STRONGEST_ANSWER * PART * verdict.part)
    else:
        _add(layer, min(odds, 0) * _weight_of_a_miss(layer, verdict, colours, traits))


def _weight_of_a_miss(layer: Layer, verdict: Verdict, colours: Signature, traits: Traits) -> float:
    belief, fit = layer.belief, layer.fit
    weight = MISS[traits.kind] * fit.in_view * fit.own * ramp(verdict.pixels, 12, 32)
    if layer.id:
        unlike = ramp(look_distance(belief.colours or colours, colours) / SAME_LOOK, 0.9, 2)
        travelled = ramp(layer.distance_from(belief.detected_place), 0.8, 2) * ramp(layer.pace, 0.1, 0.3)
        unproven = ramp(belief.detections, PROVING_DETECTIONS, 0)
        unproven = max(unproven, belief.in_background * ramp(belief.log_odds, SURE + 1, SURE - 1))
        weight *= (
            MISS_OF_A_TRACK + MISS_OF_A_MOVER * travelled + MISS_OF_NEW_COLOURS * unlike + MISS_UNPROVEN * unproven
        )
    # Presumed foreground is there on the network's word alone.
    return max(
        weight, ramp(verdict.presumed, 0.1, 0.4) * ramp(verdict.person, -1, -2.5) * fit.own / (fit.in_view + 0.01)
    )


def reshape(layer: Layer, silhouette: float, kept: float) -> None:
    """It has been put on other foreground, of which the share `kept` is what it had."""
    layer.belief.silhouette = silhouette
    if not layer.id and layer.belief.log_odds > 0:
        layer.belief.log_odds *= kept


def inherit(layer: Layer, log_odds: float) -> None:
    """It continues a track, or an occupant of a saved scene."""
    _add(layer, max(log_odds, CONFIRMS, layer.belief.log_odds) - layer.belief.log_odds)


def part(layer: Layer) -> None:
    """Someone new has walked out of it, so what is left may be only their bag or chair."""
    layer.belief.detections, layer.belief.misses, layer.belief.detected_at = 0, max(layer.belief.misses, 1), -math.inf


def split(layer: Layer, twin: Layer) -> None:
    """It was on two people, and `twin` is the second."""
    twin.belief.log_odds = min(layer.belief.log_odds, MENDS)
    twin.belief.in_background = layer.belief.in_background


def presume(layer: Layer) -> None:
    layer.belief.in_background = True


def rest(layer: Layer) -> None:
    """Its colours have changed, if at all, with the light."""
    layer.belief.colours = None if layer.belief.colours is None else overall(layer.fit.look.signature())


def _add(layer: Layer, evidence: float) -> None:
    belief = layer.belief
    belief.log_odds = min(max(belief.log_odds + evidence, LEAST), MOST)
    belief.unseen = min(belief.unseen, MOST - belief.log_odds)
    if belief.log_odds > LEAST:
        belief.hopeful_at = belief.weighed_at


def _out_of_sight(layer: Layer, cues: Cues, traits: Traits) -> float:
    """The log odds that it loses in a second for being hidden by another, or for having no foreground."""
    fit, outline = layer.fit, cues.outline
    vouched = layer.belief.weighed_at - layer.belief.detected_at < DETECTION_MEMORY_S and not layer.belief.misses
    if fit.own < traits.hidden_below * fit.in_view:
        # Of two layers on one spot, the one that looks like what is there outlasts the other.
        hidden = HIDDEN[traits.kind] * max(0.2, 1 - 2.5 * max(fit.likeness, 0)) if layer.id else ABSENT
        return hidden * (0.15 if vouched else 1)
    # The background shows a presumed figure as well as the frame does, until it has gone.
    nothing = outline.is_nothing if cues.presumed < 0.2 else outline.present < 0.4
    ghost = outline.restless < 0.3 and nothing and not (layer.id and layer.belief.last_answer > GONE_LOGIT)
    if fit.support < LEAST_SUPPORT or ghost:
        return 0 if vouched and cues.stirring else ABSENT  # dark on dark has no foreground, but stirs
    return 0.0


def _odds_of_a_look(layer: Layer, cues: Cues, layers: list[Layer], traits: Traits) -> float:
    if layer.id:
        return cues.silhouette + SEEN_ARRIVING
    outline = cues.outline
    ghost = 15 * max(0, 0.55 - outline.present)
    light = 12 * max(0, outline.see_through - 0.35)
    leaves = 0.2 * max(0, outline.clutter - 6) + 10 * max(0, cues.upset - 0.2)
    # A few pixels look like anything by chance.
    size = math.log(layer.body.height * layer.fit.in_view / (2 * traits.shortest))
    odds = PRIOR[traits.kind] + cues.silhouette - ghost - light - leaves
    if traits.standing:
        odds += 3.2 * min(size - 0.5, 0.7) + 4 * min(size, 0) - 35 * max(0, 0.47 - outline.upright)
    else:
        odds += 2.4 * min(size - 0.3, 1) + TRAVEL[traits.kind] * ramp(layer.travel, 0.2, 0.8) * ramp(
            layer.pace, 0.2, 0.5
        )
    if _may_be_a_part(layer, layers):
        layer.belief.part_at = layer.belief.weighed_at
    return min(odds, 0) if layer.belief.weighed_at - layer.belief.part_at < PART_MEMORY_S else odds


def _may_be_a_part(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it touches a much larger layer, whose limb, bag or shadow it may be."""
    large, poor = 2 * area(layer.box), layer.belief.silhouette < 2
    return any(
        shared_area(layer.box, grown(other.box, 0.2 * other.body.height))
        for other in layers
        if area(other.box) > large * (0.3 if other.id and poor and layer.fit.own < 0.9 else 1)
        and (other.id or other.belief.silhouette > -2)
    )
