"""When a layer becomes a track, and when it ends."""

from __future__ import annotations

import math

from edge_tracker.tracking.background import Outline
from edge_tracker.tracking.boxes import area, grown, nesting, shared_area
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.traits import Traits

CONFIRM = 0.5
TRAVEL = 0.15
JITTER = 2.0
SHEER = 0.35
LIVELY = 0.6
PART_RATE = 1.0
NESTED = 0.65
HASTE = 1.0
UPSET = 0.2
OVER = 1.0
UNDER = 0.65
LOST_S = 0.5
MIN_SUPPORT = 0.22
BIAS = -0.7
SIZE_BIAS = 2.4
CAP = 3.0
TRUST = 0.0
LEVEL_EDGES = 35
TINY = 4
CLUTTER = 0.2
STILL_CONFIRM = 6
LIKE_SLOW = 4.0
PART = 2.0
LIMB = 0.2
HIDE = 1.0
HIDE_BELOW = 0.0


def trusted(layer: Layer) -> bool:
    """Whether its foreground needs no second look."""
    if not layer.id:
        return layer.score > TRUST + 1
    return layer.score > TRUST or (layer.merit > 1 and layer.own < 0.8 * layer.in_view)


def weigh(layer: Layer, score: float, outline: Outline, seconds: float) -> float:
    """Take in a fresh look at the layer; return the seconds since the last."""
    dt, layer.weighed_at = min(seconds - layer.weighed_at, 0.5), seconds
    layer.score += (max(score, -5) - layer.score) * (1 - math.exp(-dt / 0.2))
    if outline.restless > 0.15 or layer.stirred_at > seconds:
        layer.stirred_at = seconds
    return dt


def audition(
    layer: Layer, score: float, outline: Outline, upset: float, layers: list[Layer], traits: Traits, dt: float
) -> bool:
    """Gather evidence for an unconfirmed layer; return whether it lives on."""
    layer.doubt = layer.doubt + dt if layer.own < traits.hidden_below * layer.in_view or layer.support < 0.3 else 0
    evidence = score + BIAS - 15 * max(0, 0.55 - outline.present) - 10 * max(0, upset - UPSET)
    evidence -= CLUTTER * max(0, outline.clutter - 6) + 12 * max(0, outline.see_through - SHEER)
    # A few pixels look like anything by chance, and a car's edges lie level.
    evidence += SIZE_BIAS * min(math.log(layer.body.height / (2 * traits.shortest)) - 0.3, 1) + (0 if traits.standing else OVER)
    if traits.standing:
        evidence -= LEVEL_EDGES * max(0, 0.47 - outline.upright) + TINY * max(0, math.log(24 / layer.body.height))
    if _is_limb(layer, layers) or (not traits.standing and _is_under(layer, layers)):
        evidence = min(evidence, 0)
    layer.belief = max(-0.3, layer.belief + dt * max(1, HASTE * min(layer.pace, 3)) * min(max(evidence, -CAP), CAP * layer.own * min(1, outline.restless / LIVELY)))
    now = layer.weighed_at
    return layer.doubt < 0.15 and now - layer.stirred_at < 0.7 and (layer.belief > -0.3 or now - layer.born < 1)


def _is_limb(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it touches a much larger layer, whose arm, leg or bag it may be."""
    large = PART * area(layer.box)
    return any(
        area(other.box) > large and other.score > -2 and shared_area(layer.box, grown(other.box, LIMB * other.body.height))
        for other in layers
    )


def _is_under(layer: Layer, layers: list[Layer]) -> bool:
    """Seen from above, two bodies cannot share a spot."""
    size = area(layer.box)
    return any(other.id and area(other.box) > size and nesting(layer.box, other.box) > UNDER for other in layers)


def _is_part(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it lies within a layer whose foreground looks like one whole object."""
    return any(other.score > max(layer.score + 2, 0) and nesting(layer.box, other.box) > NESTED for other in layers)


def earned(layer: Layer) -> bool:
    height = layer.body.height
    travel = layer.distance_from(layer.origin) / (TRAVEL + JITTER / height)
    return layer.belief > CONFIRM * (1 if travel > 1 else STILL_CONFIRM) and (travel > 1 or height > 30)


def endure(layer: Layer, score: float, outline: Outline, layers: list[Layer], traits: Traits, dt: float) -> bool:
    """Keep the accounts of a confirmed layer; return whether it lives on."""
    part = score < -1 and layer.own < 0.9 * layer.in_view and _is_part(layer, layers)
    if layer.own > 0.7 * layer.in_view and not (score > 0 and layer.merit < 1 and _is_limb(layer, layers)):
        layer.merit += dt * min(5 * layer.pace, 1) * (min(score, 2) / 2 if score > 0 else -0.5 * (score < -2))
        layer.merit = min(layer.merit, 4)
    if not traits.standing and _is_under(layer, layers):
        return False
    if part:
        layer.hidden_for += PART_RATE * dt
    elif layer.own < (traits.hidden_below + HIDE_BELOW) * layer.in_view:
        # Of two layers on one spot, the one that looks like what is there outlasts the other.
        layer.hidden_for += dt * max(0.2, 1 - LIKE_SLOW * max(layer.likeness, 0))
    elif layer.support < MIN_SUPPORT or ((outline.present < 0.4 or outline.see_through > SHEER + 0.3) and outline.restless < 0.3):
        layer.doubt += dt
    else:
        layer.doubt, layer.hidden_for = max(0, layer.doubt - 2 * dt), max(0, layer.hidden_for - 2 * dt)
        layer.seen_at = layer.weighed_at
    merit = max(layer.merit, 0)
    return (
        layer.doubt < LOST_S
        and layer.hidden_for < min(HIDE * traits.longest_hidden_s, 0.2 + 2 * merit)
        and layer.merit > -1
        and layer.weighed_at - layer.stirred_at < 3 + 60 * merit**3
    )
