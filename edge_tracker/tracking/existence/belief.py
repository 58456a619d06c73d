"""What follows from a layer's log odds, and the events that change them."""

from __future__ import annotations

import math

from edge_tracker.tracking.existence.weights import (
    CONFIRMS,
    DETECTION_MEMORY_S,
    ENTERED,
    ENTERING_S,
    EXPLAINS,
    FEW_MISSES,
    HALF_IN,
    HOPEFUL_SILHOUETTE,
    HOPELESS_S,
    LEAST,
    LEAST_IN_VIEW,
    LEAST_SHOWING,
    LEAST_TRAVEL,
    LONGEST_TRIAL_S,
    MENDS,
    MOST,
    PROVING_DETECTIONS,
    SETTLED_EVERY_S,
    SHORTEST_VISIT_S,
    SPECK,
    SPECK_AMID_CLUTTER,
    STILL_FIGURE_S,
    STILL_S,
    SURE,
    WALKING_PACE,
)
from edge_tracker.tracking.layers.colours import overall
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.traits import Traits


def recognised(layer: Layer) -> bool:
    """Whether the network knew it for a person, and nothing much has changed since."""
    belief = layer.belief
    return belief.stirred_at - belief.detected_at < DETECTION_MEMORY_S and belief.misses < 2 and belief.log_odds > 0


def just_lost(layer: Layer) -> bool:
    """Whether the network saw it until a moment ago. A sleeper whom it never sees is not."""
    return layer.belief.detections > 0 and 0 < layer.belief.misses <= FEW_MISSES


def explains_its_foreground(layer: Layer) -> bool:
    """If not, other silhouettes are tried on it. A walker's may fit better than the network's box does."""
    belief, known = layer.belief, recognised(layer) and (layer.pace < WALKING_PACE or layer.belief.in_background)
    if belief.log_odds > SURE:
        return known or belief.silhouette > EXPLAINS or layer.fit.own < 0.8 * layer.fit.in_view
    return known or belief.silhouette > EXPLAINS


def needs_weighing(layer: Layer, seconds: float) -> bool:
    belief, fit = layer.belief, layer.fit
    settled = belief.log_odds > SURE and not belief.unseen and fit.support > 0.5 and fit.in_view > 0.5
    return not settled or seconds - belief.weighed_at >= SETTLED_EVERY_S


def is_confirmed(layer: Layer, traits: Traits, *, network: bool) -> bool:
    """Whether an unconfirmed layer has become a track. Leaves, doors and posters get nowhere, and do not stir alone."""
    belief = layer.belief
    if belief.log_odds < CONFIRMS or belief.seen_at < belief.weighed_at or (network and not layer.inquiry.asks):
        return False
    if layer.fit.in_view < ENTERED and layer.moving and belief.weighed_at - layer.born < ENTERING_S:
        return False  # its size and colours will be plain in a moment
    if layer.fit.in_view < HALF_IN and belief.detections <= PROVING_DETECTIONS:
        return False
    size, logit = SPECK_AMID_CLUTTER if belief.amid_clutter else SPECK
    if network and layer.body.height < size * traits.shortest and belief.last_answer < logit:
        return False
    # The less it looks the part, the further it must go.
    far = LEAST_TRAVEL + 2 / layer.body.height + 0.15 * min(max(3 - belief.silhouette, 0), 3)
    return belief.detections > 1 or (layer.travel > far and belief.weighed_at - layer.born > SHORTEST_VISIT_S)


def is_undecided(layer: Layer) -> bool:
    """Whether it may soon be confirmed, or end."""
    belief = layer.belief
    if layer.id:
        return belief.unseen > 0 or belief.log_odds < CONFIRMS
    if belief.weighed_at - belief.stirred_at > STILL_S:
        return False
    return belief.log_odds > 0 or (belief.log_odds == 0 and belief.silhouette > HOPEFUL_SILHOUETTE)


def is_in_view(layer: Layer) -> bool:
    """Someone who crouches at the picture's edge fits the head of a giant, who is mostly outside it."""
    return layer.fit.in_view >= LEAST_IN_VIEW or layer.fit.in_view * layer.body.height > LEAST_SHOWING


def has_ended(layer: Layer) -> bool:
    belief = layer.belief
    if not is_in_view(layer):
        return True
    if layer.id:
        return belief.log_odds <= LEAST
    still_s = STILL_FIGURE_S if recognised(layer) else STILL_S
    hopeless = belief.weighed_at - belief.hopeful_at > HOPELESS_S and not (belief.was_other and layer.moving)
    overdue = not belief.detections and not belief.was_other and belief.weighed_at - layer.born > LONGEST_TRIAL_S
    stale = hopeless or overdue or belief.weighed_at - belief.stirred_at > still_s
    return stale or belief.unseen > 3 + max(belief.log_odds, 0)


def add(layer: Layer, evidence: float) -> None:
    belief = layer.belief
    belief.log_odds = min(max(belief.log_odds + evidence, LEAST), MOST)
    belief.unseen = min(belief.unseen, MOST - belief.log_odds)
    if belief.log_odds > LEAST:
        belief.hopeful_at = belief.weighed_at


def reshape(layer: Layer, silhouette: float, kept: float) -> None:
    """It has been put on other foreground, of which the share `kept` is what it had."""
    layer.belief.silhouette = silhouette
    if not layer.id and layer.belief.log_odds > 0:
        layer.belief.log_odds *= kept


def inherit(layer: Layer, log_odds: float) -> None:
    """It continues a track, or an occupant of a saved scene."""
    layer.belief.proven |= log_odds > SURE
    add(layer, max(log_odds, CONFIRMS, layer.belief.log_odds) - layer.belief.log_odds)


def part(layer: Layer) -> None:
    """Someone new has walked out of it, so what is left may be only their bag or chair."""
    belief = layer.belief
    belief.proven, belief.detections, belief.misses, belief.detected_at = False, 0, max(belief.misses, 1), -math.inf


def split(layer: Layer, twin: Layer) -> None:
    """It was on two people, and `twin` is the second."""
    twin.belief.log_odds = min(layer.belief.log_odds, MENDS)
    twin.belief.in_background = layer.belief.in_background


def presume(layer: Layer) -> None:
    layer.belief.in_background = True


def rest(layer: Layer) -> None:
    """Its colours have changed, if at all, with the light."""
    layer.belief.colours = None if layer.belief.colours is None else overall(layer.fit.look.signature())
