"""Where a layer is expected next, and what it learns from being found elsewhere."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from edge_tracker.kernels.body import Body
from edge_tracker.tracking.background.registration import Homography
from edge_tracker.tracking.boxes import Bounds, grown
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.perspective import Perspective
from edge_tracker.tracking.layers.traits import Traits

VELOCITY_MEMORY_S, SPIN_MEMORY_S = 0.45, 0.5
# The rates, per second, at which a warp relaxes to what is usual. Height's is divided by the variance of the usual.
HEIGHT_PULL, STRETCH_PULL, LEAN_PULL, SHEAR_PULL, STEERING = 0.02, 4.0, 0.5, 3.0, 2.0
BUILD_MEMORY = 0.7
"""Body heights of travel over which a posture that the network saw gives way to the usual one."""
PATH_S = 2.0
"""How much of a track's way is kept, for anyone who turns out to have come with it."""
REACH = 0.25
ON_COURSE = 0.04
"""Body heights from the prediction."""


def predict(layer: Layer, traits: Traits, perspective: Perspective, dt: float) -> Body:
    """Move the layer's body on by `dt`, and return a copy of it."""
    body, motion, pace = layer.body, layer.motion, layer.pace
    body.x += motion.vx * dt
    body.y += motion.vy * dt
    body.shear *= math.exp(-SHEAR_PULL * dt)
    if pace > 0.2:
        motion.breadth **= math.exp(-pace * dt / BUILD_MEMORY)
    if traits.rigid:
        body.angle += motion.spin * dt
        if pace > 0.3:
            body.angle += STEERING * dt * math.remainder(math.atan2(-motion.vx, motion.vy) - body.angle, math.pi)
    else:
        body.angle = motion.lean + (body.angle - motion.lean) * math.exp(-LEAN_PULL * dt)
    expected, spread = perspective.expect(body)
    if spread < 0.5:
        body.height *= math.exp(min(max(perspective.growth * motion.vy / body.height, -1), 1) * dt)
        error = math.log(expected * motion.stature / body.height)
        body.height *= math.exp(error * min(0.5, dt * HEIGHT_PULL / (spread * spread + error * error / 4)))
    body.stretch *= (perspective.stretch * motion.breadth / body.stretch) ** min(STRETCH_PULL * dt, 0.8)
    return body.copy()


def reach(layer: Layer, dt: float) -> Bounds:
    """What its fit may read in the next frame."""
    return grown(layer.box, (REACH + layer.pace * dt) * layer.body.height)


def correct(layer: Layer, predicted: Body, traits: Traits, seconds: float, dt: float) -> None:
    """Update the velocities, as far as the layer was seen. A young layer takes the mean of its steps so far."""
    body, motion, fit = layer.body, layer.motion, layer.fit
    if motion.since is None:
        motion.since, motion.origin = seconds - layer.born, (body.x, body.y)
        motion.path.clear()
        return
    right, down = body.x - predicted.x, body.y - predicted.y
    clear = fit.own > 0.85 and fit.support > 0.55 and layer.id > 0 and seconds - layer.born > 0.7
    motion.on_course = clear and math.hypot(right, down) < ON_COURSE * body.height and layer.pace * dt < 0.2
    seen = min(1, 2 * fit.own * fit.support + 0.1)
    gain = seen * max(1 - math.exp(-dt / VELOCITY_MEMORY_S), dt / max(seconds - layer.born - motion.since, dt)) / dt
    motion.vx += gain * right
    motion.vy += gain * down
    if traits.rigid:
        motion.spin += (body.angle - predicted.angle - motion.spin * dt) / SPIN_MEMORY_S
    layer.pace = math.hypot(motion.vx, motion.vy) / body.height
    if layer.moving:
        motion.heading = math.degrees(math.atan2(motion.vx, -motion.vy)) % 360


def adopt_build(layer: Layer, perspective: Perspective) -> None:
    """Keep the body's present size and lean, instead of relaxing to the usual ones."""
    body, motion = layer.body, layer.motion
    expected, spread = perspective.expect(body)
    motion.stature = min(max(body.height / expected, 0.4), 1.6) if spread < 0.5 else 1.0
    motion.breadth, motion.lean = body.stretch / perspective.stretch, math.pi / 2 * round(body.angle / math.pi * 2)


def measure(layer: Layer, body: Body, perspective: Perspective) -> None:
    """`body` is a fresh fit to the whole of a layer that stands clear."""
    perspective.add(body, layer.id)
    stature = body.height / perspective.expect(body)[0]
    layer.motion.stature += 0.2 * (min(max(stature, 0.6), 1.3) - layer.motion.stature)


def jump(layer: Layer, body: Body) -> None:
    """The layer is about to be put on `body`. That is no travel: it earns no belief, and crosses no line."""
    motion, shift = layer.motion, np.subtract(body.bounds(), layer.box)
    motion.origin = motion.origin[0] + body.x - layer.body.x, motion.origin[1] + body.y - layer.body.y
    motion.path = deque(((at, tuple((box + shift).tolist())) for at, box in motion.path), motion.path.maxlen)
    motion.on_course = False


def accompany(twin: Layer, layer: Layer) -> None:
    """Give a new layer the course of the one that it has come along with."""
    motion, shift = layer.motion, np.subtract(twin.box, layer.box)
    twin.motion.vx, twin.motion.vy, twin.pace, twin.born = motion.vx, motion.vy, layer.pace, layer.born
    twin.motion.path.extend((at, tuple((box + shift).tolist())) for at, box in motion.path)


def distrust_place(layer: Layer) -> None:
    """Its next move will be the fit finding it, and no step of its own."""
    layer.motion.since = None


def halt(layer: Layer) -> None:
    layer.motion.vx = layer.motion.vy = layer.pace = 0.0


def carry(layers: list[Layer], warp: Homography) -> None:
    """Move layers with the ground under a moving camera, so that their velocities stay their own."""
    (a, b, c), (d, e, f), (g, h, i) = warp.tolist()

    def moved(x: float, y: float) -> tuple[float, float]:
        x, y = x - 0.5, y - 0.5
        depth = g * x + h * y + i
        return (a * x + b * y + c) / depth + 0.5, (d * x + e * y + f) / depth + 0.5

    for layer in layers:
        body, motion = layer.body, layer.motion
        beside = complex(*moved(body.x + 1, body.y))
        body.x, body.y = moved(body.x, body.y)
        turn = beside - complex(body.x, body.y)
        angle, velocity = math.atan2(turn.imag, turn.real), complex(motion.vx, motion.vy) * turn
        body.height *= abs(turn)
        body.angle += angle
        motion.heading = (motion.heading + math.degrees(angle)) % 360
        motion.vx, motion.vy, motion.origin = velocity.real, velocity.imag, moved(*motion.origin)


def forget_build(layer: Layer) -> None:
    layer.motion.stature, layer.motion.breadth, layer.motion.lean = 1.0, 1.0, 0.0


def note_paths(layers: list[Layer], seconds: float) -> None:
    for layer in layers:
        path = layer.motion.path
        path.append((seconds, layer.box))
        layer.motion.reported = layer.id > 0
        while layer.id and path[0][0] < seconds - PATH_S:
            path.popleft()


def extend_path(layer: Layer, earlier: list[tuple[float, Bounds]]) -> None:
    """`earlier` is latest first."""
    layer.motion.path = deque([*reversed(earlier), *layer.motion.path], layer.motion.path.maxlen)
