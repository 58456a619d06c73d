"""From layers to the tracks that callers see."""

from __future__ import annotations

import math

from edge_tracker.frame import Frame
from edge_tracker.tracking.boxes import Bounds
from edge_tracker.tracking.layer import MOVING_PACE, Layer
from edge_tracker.tracking.track import Box, Sighting, State, Track

NEW_FOR_S = 1.0


def report(layers: list[Layer], frame: Frame) -> list[Track]:
    rows, columns = frame.y.shape
    across, down = frame.size[0] / columns, frame.size[1] / rows

    def scaled(box: Bounds) -> Box:
        left, top, right, bottom = box
        return Box(left * across, top * down, (right - left) * across, (bottom - top) * down)

    tracks = []
    for layer in layers:
        if not layer.id:
            continue
        state: State = "stationary"
        if layer.pace > MOVING_PACE:
            state, layer.heading = "moving", math.degrees(math.atan2(layer.vx, -layer.vy)) % 360
        if layer.seen_at < layer.weighed_at:
            state = "occluded"
        elif frame.seconds - layer.born < NEW_FOR_S:
            state = "new"
        earlier: tuple[Sighting, ...] = ()
        if layer.path:
            earlier = tuple(Sighting(seconds, scaled(box)) for seconds, box in layer.path)
            layer.path.clear()
        velocity, confidence = (layer.vx * across, layer.vy * down), 1 / (1 + math.exp(-layer.score - layer.merit))
        tracks.append(
            Track(layer.id, scaled(layer.box), velocity, confidence, state, layer.heading, layer.returning_of, earlier)
        )
    return tracks
