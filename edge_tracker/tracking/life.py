"""When a layer becomes a track, and when it ends. Evidence is in log odds, and adds up over seconds."""

from __future__ import annotations

import math

from edge_tracker.tracking import evidence, neighbours
from edge_tracker.tracking.background import Outline
from edge_tracker.tracking.evidence import Findings
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.traits import Traits

SCORE_MEMORY_S = 0.2
CONFIRMING_BELIEF, LOWEST_BELIEF = 0.5, -0.3
STRONGEST_EVIDENCE = 3.0
"""Frames err alike, so no single one may count for much."""
LEAST_TRAVEL = 0.1
"""Body heights. Leaves, doors and patches of light get nowhere."""
SHORTEST_VISIT_S = 0.25
# How long an unconfirmed layer lasts: without support, without stirring, at the lowest belief, and at all.
STARVED_S, STILL_S, DISBELIEVED_S, LONGEST_AUDITION_S = 0.15, 0.7, 1.0, 5.0
LEAST_SUPPORT, LOST_AFTER_S = 0.22, 0.35
PROVEN_MERIT, MOST_MERIT = 1.0, 4.0


def trusted(layer: Layer) -> bool:
    """Whether its foreground needs no second look."""
    if layer.merit > PROVEN_MERIT:
        return layer.score > 0.3 or layer.own < 0.8 * layer.in_view
    return layer.score > 1.3


def at_ease(layer: Layer) -> bool:
    """Whether it is in no danger of ending."""
    return layer.merit > PROVEN_MERIT and layer.support > 0.5 and layer.in_view > 0.5 and not layer.doubt


def weigh(layer: Layer, score: float, outline: Outline, seconds: float) -> float:
    """Take in a fresh look at the layer; return the seconds since the last."""
    dt, layer.weighed_at = min(seconds - layer.weighed_at, 0.5), seconds
    layer.score += (max(score, -5) - layer.score) * (1 - math.exp(-dt / SCORE_MEMORY_S))
    if layer.score > 1:
        layer.plain_at = seconds
    if outline.restless > 0.15 or layer.stirred_at > seconds:
        layer.stirred_at = seconds
    return dt


def audition(layer: Layer, found: Findings, layers: list[Layer], traits: Traits, dt: float) -> bool:
    """Gather evidence for an unconfirmed layer; return whether it lives on."""
    now = layer.weighed_at
    starved = layer.own < traits.hidden_below * layer.in_view or layer.support < 0.3
    layer.doubt = layer.doubt + dt if starved else 0
    if neighbours.belongs_to_another(layer, layers, traits):
        layer.limb_at = now
    odds, most = evidence.log_odds(layer, found, traits), 0.0
    if now - layer.limb_at >= traits.limb_memory_s:
        most = STRONGEST_EVIDENCE * layer.own * min(1, found.outline.restless / 0.7)
    haste = min(max(layer.pace, 1), 3)  # a runner shows as much in less time
    layer.belief = max(LOWEST_BELIEF, layer.belief + dt * haste * min(max(odds, -STRONGEST_EVIDENCE), most))
    patience = LONGEST_AUDITION_S if layer.belief > LOWEST_BELIEF else DISBELIEVED_S
    return layer.doubt < STARVED_S and now - layer.stirred_at < STILL_S and now - layer.born < patience


def earned(layer: Layer) -> bool:
    """Whether an unconfirmed layer has done enough to be a track."""
    if layer.belief <= CONFIRMING_BELIEF or layer.doubt or layer.weighed_at - layer.born <= SHORTEST_VISIT_S:
        return False
    # The less it looks the part, the further it must go.
    further = 2 / layer.body.height + 0.15 * min(max(3 - layer.score, 0), 3)
    return layer.distance_from(layer.origin) > LEAST_TRAVEL + further


def endure(layer: Layer, found: Findings, layers: list[Layer], traits: Traits, dt: float) -> bool:
    """Keep the accounts of a confirmed layer; return whether it lives on."""
    _gain_merit(layer, found.score, layers, dt)
    _note_absence(layer, found, layers, traits, dt)
    merit = max(layer.merit, 0)
    return (
        layer.doubt < LOST_AFTER_S
        and layer.hidden_for < min(traits.longest_hidden_s, 0.2 + 2 * merit)
        and layer.merit > -1
        # A minute without the least movement for a second of merit, and an hour for the most.
        and layer.weighed_at - layer.stirred_at < 3 + 60 * merit**3
        and not neighbours.is_under(layer, layers, traits)
    )


def _gain_merit(layer: Layer, score: float, layers: list[Layer], dt: float) -> None:
    """Only while it moves and stands clear, so that someone who sits loses none."""
    may_be_limb = score > 0 and layer.merit < PROVEN_MERIT and neighbours.is_limb(layer, layers)
    if layer.own > 0.7 * layer.in_view and not may_be_limb:
        gain = min(score, 2) / 2 if score > 0 else -0.5 * (score < -2)
        layer.merit = min(layer.merit + dt * min(5 * layer.pace, 1) * gain, MOST_MERIT)


def _note_absence(layer: Layer, found: Findings, layers: list[Layer], traits: Traits, dt: float) -> None:
    """It is hidden by another, or it has no foreground under it, or it is seen."""
    if found.score < -1 and layer.own < 0.9 * layer.in_view and neighbours.is_part(layer, layers):
        layer.hidden_for += dt
    elif layer.own < traits.hidden_below * layer.in_view:
        # Of two layers on one spot, the one that looks like what is there outlasts the other.
        layer.hidden_for += dt * max(0.2, 1 - 2.5 * max(layer.likeness, 0))
    elif layer.support < LEAST_SUPPORT or (found.outline.restless < 0.3 and found.outline.is_nothing):
        layer.doubt += dt
    else:
        layer.doubt, layer.hidden_for = max(0, layer.doubt - 2 * dt), max(0, layer.hidden_for - 2 * dt)
        layer.seen_at = layer.weighed_at
