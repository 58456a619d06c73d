"""From layers to the tracks that callers see."""

from __future__ import annotations

import math

from edge_tracker.frame import working_size
from edge_tracker.tracking.boxes import Bounds
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.shadows import Shadows
from edge_tracker.tracking.track import Box, Sighting, State, Track

NEW_FOR_S = 1.0


def report(layers: list[Layer], shadows: Shadows | None, seconds: float, size: tuple[int, int]) -> list[Track]:
    columns, rows = working_size(*size)
    across, down = size[0] / columns, size[1] / rows

    def scaled(box: Bounds) -> Box:
        left, top, right, bottom = shadows.without(box) if shadows else box
        return Box(left * across, top * down, (right - left) * across, (bottom - top) * down)

    def track(layer: Layer) -> Track:
        motion, belief = layer.motion, layer.belief
        state: State = "moving" if layer.moving else "stationary"
        if belief.seen_at < belief.weighed_at:
            state = "occluded"
        elif seconds - layer.born < NEW_FOR_S:
            state = "new"
        earlier = () if motion.reported else tuple(Sighting(at, scaled(box)) for at, box in motion.path)
        velocity, confidence = (motion.vx * across, motion.vy * down), 1 / (1 + math.exp(-belief.log_odds / 2))
        returning_of = layer.identity.returning_of
        return Track(layer.id, scaled(layer.box), velocity, confidence, state, motion.heading, returning_of, earlier)

    return [track(layer) for layer in layers if layer.id]
