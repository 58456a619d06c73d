"""Where a layer is expected next, and what it learns from being found elsewhere."""

from __future__ import annotations

import math

from edge_tracker.kernels.body import Body
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.traits import Traits

VELOCITY_MEMORY_S, SPIN_MEMORY_S = 0.45, 0.5
# The rates, per second, at which a warp relaxes to what is usual. Height's is divided by the variance of the usual.
HEIGHT_PULL, STRETCH_PULL, LEAN_PULL, SHEAR_PULL, STEERING = 0.02, 4.0, 0.5, 3.0, 2.0
ON_COURSE = 0.04
"""Body heights from the prediction."""


def predict(layer: Layer, traits: Traits, perspective: Perspective, dt: float) -> Body:
    """Move the layer's body on by `dt`, and return a copy of it."""
    body = layer.body
    body.x += layer.vx * dt
    body.y += layer.vy * dt
    body.shear *= math.exp(-SHEAR_PULL * dt)
    if layer.lying:
        layer.lying = abs(math.sin(body.angle)) > 0.4
        return body.copy()
    if traits.rigid:
        body.angle += layer.spin * dt
        if layer.pace > 0.3:
            body.angle += STEERING * dt * math.remainder(math.atan2(-layer.vx, layer.vy) - body.angle, math.pi)
    else:
        body.angle *= math.exp(-LEAN_PULL * dt)
    expected, spread = perspective.expect(body)
    if spread < 0.5:
        body.height *= math.exp(perspective.growth * layer.vy * dt / body.height)
        error = math.log(expected * layer.stature / body.height)
        body.height *= math.exp(error * min(0.5, dt * HEIGHT_PULL / (spread * spread + error * error / 4)))
    body.stretch *= (perspective.stretch / body.stretch) ** min(STRETCH_PULL * dt, 0.8)
    return body.copy()


def correct(layer: Layer, predicted: Body, traits: Traits, seconds: float, dt: float) -> None:
    """Update the velocities, as far as the layer was seen. A young layer takes the mean of its steps so far."""
    body = layer.body
    right, down = body.x - predicted.x, body.y - predicted.y
    clear = layer.own > 0.85 and layer.support > 0.55 and layer.merit > 0.3
    layer.on_course = clear and math.hypot(right, down) < ON_COURSE * body.height and layer.pace * dt < 0.2
    seen = min(1, 2 * layer.own * layer.support + 0.1)
    gain = seen * max(1 - math.exp(-dt / VELOCITY_MEMORY_S), dt / max(seconds - layer.born, dt)) / dt
    layer.vx += gain * right
    layer.vy += gain * down
    if traits.rigid:
        layer.spin += (body.angle - predicted.angle - layer.spin * dt) / SPIN_MEMORY_S
