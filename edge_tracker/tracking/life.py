"""When a layer becomes a track, and when it ends."""

from __future__ import annotations

import math

from edge_tracker.tracking.layer import Layer

CONFIRM = 0.5
TRAVEL = 0.15
LOST_S = 0.4
HIDDEN_S = 3.0
MIN_SUPPORT = 0.22
BIAS = 0.0
CAP = 3.0
TRUST = 0.0
LEVEL_EDGES = 15
CLUTTER = 0.2
STILL_CONFIRM = 6


def weigh(layer: Layer, score: float, outline, upset: float, seconds: float, dt: float, kind: str) -> bool:
    """Return whether the layer lives on."""
    body, d = layer.body, layer.debug
    if layer.in_view < 0.15:
        return False
    layer.score += (max(score, -5) - layer.score) * (1 - math.exp(-dt / 0.2))
    d.update(outline._asdict(), score=score, merit=layer.merit, upset=upset, stretch=body.stretch, support=layer.support, own=layer.own, view=layer.in_view, like=layer.likeness, h=body.height)
    if outline.restless > 0.15:
        layer.moved_at = seconds
    if not layer.id:
        if layer.own < 0.25 or layer.support < 0.3:
            layer.doubt += dt
        else:
            layer.doubt = 0
        quality = score + BIAS - 15 * max(0, 0.55 - outline.present) - 10 * max(0, upset - 0.1) - CLUTTER * max(0, outline.clutter - 6)
        if kind == "upright":
            quality -= LEVEL_EDGES * max(0, 0.5 - outline.upright)
        d["q"] = quality
        layer.belief = max(-0.3, layer.belief + dt * min(max(quality, -CAP), CAP * layer.own))
        layer.trusted = layer.score > TRUST + 1
        return layer.doubt < 0.15 and seconds - layer.moved_at < 0.7 and (layer.belief > -0.3 or seconds - layer.born < 1)
    hidden = layer.own < 0.3 * layer.in_view
    if layer.own > 0.7 * layer.in_view and score > 0:
        layer.merit = min(4, layer.merit + dt * min(score, 2) / 2)
    elif layer.own > 0.8 * layer.in_view and score < -2 and math.hypot(layer.vx, layer.vy) > 0.2 * body.height:
        layer.merit -= dt / 2
    layer.trusted = layer.score > TRUST or (layer.merit > 1 and layer.own < 0.8 * layer.in_view)
    if hidden:
        layer.hidden_for += dt
    elif layer.support < MIN_SUPPORT or (outline.present < 0.35 and outline.restless < 0.3):
        layer.doubt += dt
    else:
        layer.doubt = max(0, layer.doubt - 2 * dt)
        layer.hidden_for = max(0, layer.hidden_for - 2 * dt)
        layer.seen_at = seconds
    return layer.doubt < LOST_S and layer.hidden_for < min(HIDDEN_S, 0.2 + 2 * layer.merit) and layer.merit > -1 and seconds - layer.moved_at < 2 + 60 * max(0, layer.merit) ** 2


def earned(layer: Layer) -> bool:
    body, origin = layer.body, layer.origin
    travel = math.hypot(body.x - origin.x, body.y - origin.y) / body.height
    layer.debug["travel"] = travel
    return layer.belief > CONFIRM and (travel > TRAVEL or layer.belief > STILL_CONFIRM * CONFIRM)
