"""Evidence from a look at a layer's foreground."""

from __future__ import annotations

import math
from typing import NamedTuple

from edge_tracker.tracking.background.model import Outline
from edge_tracker.tracking.boxes import area, grown, shared_area
from edge_tracker.tracking.existence.belief import add, recognised
from edge_tracker.tracking.existence.weights import (
    ABSENT,
    CONFIRMS,
    DETECTION_MEMORY_S,
    FIDGETING,
    GONE_LOGIT,
    HIDDEN,
    LEAST_SUPPORT,
    PART_MEMORY_S,
    PLAIN_SILHOUETTE,
    PRIOR,
    REGAINED,
    SEEN_ARRIVING,
    SILHOUETTE_ALONE,
    SILHOUETTE_MEMORY_S,
    SILHOUETTE_OF_A_TRACK,
    SILHOUETTE_WITH_NETWORK,
    SMALL_STATURES,
    STRONGEST_LOOK,
    TOO_SMALL,
    TRAVEL,
    ramp,
)
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.traits import Traits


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


def weigh(layer: Layer, cues: Cues, layers: list[Layer], traits: Traits, seconds: float, *, network: bool) -> None:
    belief, fit = layer.belief, layer.fit
    dt, belief.weighed_at = min(seconds - belief.weighed_at, 0.6), seconds
    belief.silhouette += (max(cues.silhouette, -5) - belief.silhouette) * (1 - math.exp(-dt / SILHOUETTE_MEMORY_S))
    if belief.silhouette > PLAIN_SILHOUETTE and fit.own > 0.8 and not belief.in_background:
        belief.plain_at, belief.proven = seconds, belief.proven or (layer.id > 0 and layer.moving)
    belief.in_background &= cues.presumed > 0.1
    if cues.stirring:
        belief.stirred_at = seconds
    if rate := _out_of_sight(layer, cues, layers, traits):
        loss = rate * min(dt, 0.25)
        belief.unseen += loss
        add(layer, -loss)
        return
    regained, belief.seen_at = min(belief.unseen, REGAINED * dt), seconds
    belief.unseen -= regained
    odds = _odds_of_a_look(layer, cues, layers, traits)
    if layer.id:  # only while it moves and stands clear, so that someone who sits loses nothing
        weight = SILHOUETTE_OF_A_TRACK * ramp(layer.pace, 0.1, 0.3) * (fit.own > 0.7 * fit.in_view)
        weight *= 0.3 if odds < 0 and (not network or recognised(layer)) else 1
    else:
        weight = (SILHOUETTE_WITH_NETWORK if network else SILHOUETTE_ALONE) * min(max(layer.pace, 1), 3)
        weight *= 0.1 if odds < 0 and recognised(layer) else 1
    most = STRONGEST_LOOK * fit.own * min(1, cues.outline.restless / 0.7)
    most *= layer.id > 0 or (belief.log_odds < CONFIRMS and not (belief.was_other and belief.misses))
    rate = weight * (1 - cues.presumed) * min(max(odds, -STRONGEST_LOOK), most)
    if layer.id:
        rate += FIDGETING * (cues.stirring and belief.proven and not belief.in_background and not layer.moving)
    else:
        rate -= TOO_SMALL * ramp(cues.stature, *SMALL_STATURES[traits.kind])
    add(layer, regained + dt * rate)


def _out_of_sight(layer: Layer, cues: Cues, layers: list[Layer], traits: Traits) -> float:
    """The log odds that it loses in a second for being hidden by another, or for having no foreground."""
    fit, outline = layer.fit, cues.outline
    vouched = layer.belief.weighed_at - layer.belief.detected_at < DETECTION_MEMORY_S and not layer.belief.misses
    if fit.own < traits.hidden_below * fit.in_view:
        # Of two layers on one spot, the one that looks like what is there outlasts the other.
        hidden = HIDDEN[traits.kind] * max(0.2, 1 - 2.5 * max(fit.likeness, 0)) if layer.id else ABSENT
        return hidden * (0.4 if vouched else 1)
    if not traits.standing and _is_under_another(layer, layers):
        return ABSENT
    # The background shows a presumed figure as well as the frame does, until it has gone.
    nothing = outline.is_nothing if cues.presumed < 0.2 else outline.present < 0.4
    ghost = (
        outline.restless < 0.3
        and nothing
        and not (layer.id and traits.standing and layer.belief.last_answer > GONE_LOGIT)
    )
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
        travelling = ramp(layer.travel, 0.2, 0.8) * ramp(layer.pace, 0.2, 0.5)
        odds += 2.4 * min(size - 0.3, 1) + TRAVEL[traits.kind] * travelling
    if _may_be_a_part(layer, layers):
        layer.belief.part_at = layer.belief.weighed_at
    return min(odds, 0) if layer.belief.weighed_at - layer.belief.part_at < PART_MEMORY_S else odds


def _is_under_another(layer: Layer, layers: list[Layer]) -> bool:
    """Seen from above, two bodies cannot share a spot."""
    size = area(layer.box)
    return any(
        other.id and area(other.box) > size and shared_area(layer.box, other.box) > 0.65 * size for other in layers
    )


def _may_be_a_part(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it touches a much larger layer, whose limb, bag or shadow it may be."""
    large, poor = 2 * area(layer.box), layer.belief.silhouette < 2
    return any(
        shared_area(layer.box, grown(other.box, 0.2 * other.body.height))
        for other in layers
        if area(other.box) > large * (0.3 if other.id and poor and layer.fit.own < 0.9 else 1)
        and (other.id or other.belief.silhouette > -2)
    )
