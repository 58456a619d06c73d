"""When a layer becomes a track, and when it ends."""

from __future__ import annotations

import math

from edge_tracker.tracking.layer import Layer

CONFIRM = 0.25
TRAVEL = 0.15
LOST_S = 0.4
HIDDEN_S = 3.0
MIN_SUPPORT = 0.22


def weigh(layer: Layer, outline, perspective, upset: float, seconds: float, dt: float, kind: str) -> bool:
    """Return whether the layer lives on."""
    body, d = layer.body, layer.debug
    if layer.in_view < 0.15:
        return False
    expected, spread = perspective.expect(body.x, body.y + body.height / 2)
    size_error = math.log(body.height / expected) / spread
    d.update(outline._asdict(), size=size_error, upset=upset, stretch=body.stretch, support=layer.support, own=layer.own, view=layer.in_view, like=layer.likeness, h=body.height)
    if not layer.id:
        if layer.own < 0.25 or layer.support < 0.3:
            layer.doubt += dt
        else:
            layer.doubt = 0
        quality = layer.support - d["ring"] - d["crown"] - 0.2 - 0.03 * size_error**2 - 2 * max(0, 0.55 - outline.present) - upset
        if kind == "upright":
            quality -= 3 * max(0, 0.48 - outline.upright)
        d["q"] = quality
        layer.belief = max(-0.1, layer.belief + 3 * dt * min(quality, 0.5) * layer.own)
        if outline.restless > 0.2:
            layer.moved_at = seconds
        return layer.doubt < 0.15 and seconds - layer.moved_at < 0.7 and (layer.belief > 0 or seconds - layer.born < 2)
    hidden = layer.own < 0.25 * layer.in_view
    if hidden:
        layer.hidden_for += dt
    elif layer.support < MIN_SUPPORT or (outline.present < 0.35 and outline.restless < 0.3):
        layer.doubt += dt
    else:
        layer.doubt = max(0, layer.doubt - 2 * dt)
        layer.hidden_for = max(0, layer.hidden_for - 2 * dt)
        layer.seen_at = seconds
    return layer.doubt < LOST_S and layer.hidden_for < HIDDEN_S


def earned(layer: Layer) -> bool:
    body, origin = layer.body, layer.origin
    travel = math.hypot(body.x - origin.x, body.y - origin.y) / body.height
    layer.debug["travel"] = travel
    return layer.belief > CONFIRM and (travel > TRAVEL or layer.belief > 4 * CONFIRM)
