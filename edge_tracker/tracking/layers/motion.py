"""What becomes of a layer's course and build when something happens to it. `course.pyx` has the step of each frame."""

from __future__ import annotations

import math
from collections import deque
from itertools import starmap

import numpy as np

from edge_tracker.kernels.body import Body
from edge_tracker.tracking.boxes import Bounds, grown
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.perspective import Perspective

PATH_S = 2.0
"""How much of a track's way is kept, for anyone who turns out to have come with it."""
FASTEST_GROWTH = 0.15
"""Of a walker's height, in a second."""
LATELY_S, SWOLLEN = 0.15, 0.8
REACH = 0.16
"""Body heights round its box."""


def reach(layer: Layer, dt: float) -> Bounds:
    """What its fit may read in the next frame."""
    return grown(layer.box, (REACH + layer.pace * dt) * layer.body.height)


def adopt_build(layer: Layer, perspective: Perspective) -> None:
    """Keep the body's present size and lean, instead of relaxing to the usual ones."""
    body, motion = layer.body, layer.motion
    expected, spread = perspective.expect(body)
    motion.stature = min(max(body.height / expected, 0.4), 1.6) if spread < 0.5 else 1.0
    motion.breadth, motion.lean = body.stretch / perspective.stretch, math.pi / 2 * round(body.angle / math.pi * 2)


def measure(layer: Layer, body: Body, perspective: Perspective) -> None:
    """`body` is a fresh fit to the whole of a layer that stands clear."""
    stature = body.height / perspective.expect(body)[0]
    layer.motion.stature += 0.35 * (min(max(stature, 0.6), 1.3) - layer.motion.stature)


def jump(layer: Layer, body: Body) -> None:
    """The layer is about to be put on `body`. That is no travel: it earns no belief, and crosses no line."""
    motion, shift = layer.motion, np.subtract(body.bounds(), layer.box)
    motion.origin = motion.origin[0] + body.x - layer.body.x, motion.origin[1] + body.y - layer.body.y
    way = ((at, tuple((box + shift).tolist())) for at, box in motion.path)
    if not layer.id and body.height < SWOLLEN * layer.body.height:  # its lower edge was on something else
        height = body.bounds()[3] - body.bounds()[1]
        way = ((at, (*box[:3], box[1] + height)) for at, box in way)
    motion.path = deque(way, motion.path.maxlen)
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


def forget_build(layer: Layer) -> None:
    layer.motion.stature, layer.motion.breadth, layer.motion.lean = 1.0, 1.0, 0.0


def note_paths(layers: list[Layer], seconds: float) -> None:
    for layer in layers:
        path = layer.motion.path
        path.append((seconds, layer.box))
        layer.motion.reported = layer.id > 0
        while layer.id and path[0][0] < seconds - PATH_S:
            path.popleft()


def steady_path(layer: Layer) -> None:
    """Hold a newcomer's way to its present height and climb. A box that settles onto its person takes no step."""
    now, (_, head, _, feet), path = layer.belief.weighed_at, layer.box, layer.motion.path
    height = feet - head
    at, lately = next(((at, box) for at, box in reversed(path) if now - at >= LATELY_S), (now - 1, layer.box))
    climb = 1.3 * max(abs(lately[1] - head), abs(lately[3] - feet)) / (now - at) + FASTEST_GROWTH * height

    def steadied(seconds: float, box: Bounds) -> tuple[float, Bounds]:
        (left, top, right, bottom), ago = box, now - seconds
        if min(top, head) <= 0:
            return seconds, box
        tall = height + _within(bottom - top - height, FASTEST_GROWTH * height * ago)
        top = head + _within(top - head, climb * ago) if seconds < at else top
        return seconds, (left, top, right, top + tall)

    layer.motion.path = deque(starmap(steadied, path), path.maxlen)


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


def extend_path(layer: Layer, earlier: list[tuple[float, Bounds]]) -> None:
    """`earlier` is latest first."""
    layer.motion.path = deque([*reversed(earlier), *layer.motion.path], layer.motion.path.maxlen)
