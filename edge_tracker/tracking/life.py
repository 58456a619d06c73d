"""When a layer becomes a track, and when it ends. Evidence is in log odds, and adds up over seconds."""

from __future__ import annotations

import math

from edge_tracker.tracking.background import Outline
from edge_tracker.tracking.boxes import area, grown, nesting, shared_area
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.traits import Traits

CONFIRMING_BELIEF, LOWEST_BELIEF = 0.5, -0.3
STRONGEST_EVIDENCE = 3.0
"""Frames err alike, so no single one may count for much."""
LEAST_TRAVEL = 0.1
"""Body heights. Leaves, doors and patches of light get nowhere."""
SHORTEST_VISIT_S = 0.25
LEAST_SUPPORT, LOST_AFTER_S = 0.22, 0.35
MOST_MERIT = 4.0


def trusted(layer: Layer) -> bool:
    """Whether its foreground needs no second look."""
    if layer.merit > 1:
        return layer.score > 0.3 or layer.own < 0.8 * layer.in_view
    return layer.score > 1.3


def weigh(layer: Layer, score: float, outline: Outline, seconds: float) -> float:
    """Take in a fresh look at the layer; return the seconds since the last."""
    dt, layer.weighed_at = min(seconds - layer.weighed_at, 0.5), seconds
    layer.score += (max(score, -5) - layer.score) * (1 - math.exp(-dt / 0.2))
    if layer.score > 1:
        layer.plain_at = seconds
    if outline.restless > 0.15 or layer.stirred_at > seconds:
        layer.stirred_at = seconds
    return dt


def audition(
    layer: Layer, score: float, outline: Outline, upset: float, layers: list[Layer], traits: Traits, dt: float
) -> bool:
    """Gather evidence for an unconfirmed layer; return whether it lives on."""
    starved = layer.own < traits.hidden_below * layer.in_view or layer.support < 0.3
    layer.doubt = layer.doubt + dt if starved else 0
    evidence = score + _size_odds(layer.body.height * layer.in_view, traits) - _suspicion(outline, upset, traits)
    if traits.standing:
        evidence -= 4 * max(0, abs(layer.vy) / layer.body.height - 1.8)  # it falls, like snow
        if abs(layer.vx) > 0.6 * layer.body.height:  # it walks like a person, if half hidden
            evidence += 1.5 * min(max(layer.distance_from(layer.origin) - 0.4, 0), 1)
    most = STRONGEST_EVIDENCE * layer.own * min(1, outline.restless / 0.7)
    if _is_limb(layer, layers) or _is_under(layer, layers, traits) or _is_reflection(layer, layers, traits):
        layer.limb_at = layer.weighed_at
    if layer.weighed_at - layer.limb_at < (0.2 if traits.standing else 0.5):  # a leg outlasts its owner at the edge
        most = 0
    haste = min(max(layer.pace, 1), 3)  # a runner shows as much in less time
    layer.belief = max(LOWEST_BELIEF, layer.belief + dt * haste * min(max(evidence, -STRONGEST_EVIDENCE), most))
    age, still_for = layer.weighed_at - layer.born, layer.weighed_at - layer.stirred_at
    return layer.doubt < 0.15 and still_for < 0.7 and age < 5 and (layer.belief > LOWEST_BELIEF or age < 1)


def earned(layer: Layer) -> bool:
    # The less it looks the part, the further it must go.
    further = 2 / layer.body.height + 0.15 * min(max(3 - layer.score, 0), 3)
    travelled = layer.distance_from(layer.origin) > LEAST_TRAVEL + further
    return (
        travelled
        and layer.belief > CONFIRMING_BELIEF
        and layer.weighed_at - layer.born > SHORTEST_VISIT_S
        and not layer.doubt
    )


def endure(layer: Layer, score: float, outline: Outline, layers: list[Layer], traits: Traits, dt: float) -> bool:
    """Keep the accounts of a confirmed layer; return whether it lives on."""
    if layer.own > 0.7 * layer.in_view and not (score > 0 and layer.merit < 1 and _is_limb(layer, layers)):
        gain = min(score, 2) / 2 if score > 0 else -0.5 * (score < -2)
        layer.merit = min(layer.merit + dt * min(5 * layer.pace, 1) * gain, MOST_MERIT)
    if score < -1 and layer.own < 0.9 * layer.in_view and _is_part(layer, layers):
        layer.hidden_for += dt
    elif layer.own < traits.hidden_below * layer.in_view:
        # Of two layers on one spot, the one that looks like what is there outlasts the other.
        layer.hidden_for += dt * max(0.2, 1 - 2.5 * max(layer.likeness, 0))
    elif layer.support < LEAST_SUPPORT or (outline.restless < 0.3 and outline.is_nothing):
        layer.doubt += dt
    else:
        layer.doubt, layer.hidden_for = max(0, layer.doubt - 2 * dt), max(0, layer.hidden_for - 2 * dt)
        layer.seen_at = layer.weighed_at
    merit = max(layer.merit, 0)
    return (
        layer.doubt < LOST_AFTER_S
        and layer.hidden_for < min(traits.longest_hidden_s, 0.2 + 2 * merit)
        and layer.merit > -1
        # A minute without the least movement for a second of merit, and an hour for the most.
        and layer.weighed_at - layer.stirred_at < 3 + 60 * merit**3
        and not _is_under(layer, layers, traits)
    )


def _size_odds(height: float, traits: Traits) -> float:
    """A few pixels look like anything by chance."""
    size = math.log(height / (2 * traits.shortest))
    if traits.standing:  # a deer seen end on, or a patch of leaves, is easily a small person
        return traits.prior_odds + 3.2 * min(size - 0.6, 0.7) + 4 * min(size, 0)
    return traits.prior_odds + 2.4 * min(size - 0.3, 1)


def _suspicion(outline: Outline, upset: float, traits: Traits) -> float:
    """The evidence that foreground has another cause."""
    ghost = 15 * max(0, 0.55 - outline.present)
    light = 12 * max(0, outline.see_through - 0.35)
    leaves = 0.2 * max(0, outline.clutter - 6)
    car = 35 * max(0, 0.47 - outline.upright) if traits.standing else 0
    return ghost + light + leaves + car + 10 * max(0, upset - 0.2)


def _is_limb(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it is beside a much larger layer, whose arm, leg or bag it may be."""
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


def _is_under(layer: Layer, layers: list[Layer], traits: Traits) -> bool:
    """Seen from above, two bodies cannot share a spot."""
    return not traits.standing and any(
        other.id and nesting(layer.box, other.box) > 0.65 and area(other.box) > area(layer.box) for other in layers
    )


def _is_part(layer: Layer, layers: list[Layer]) -> bool:
    """Whether it lies within a layer whose foreground looks like one whole object."""
    return any(other.score > max(layer.score + 2, 0) and nesting(layer.box, other.box) > 0.65 for other in layers)
