"""Following a moving camera."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.layer import Layer

Homography = NDArray[np.float64]

MOST_CORNERS = 150
FEWEST_CORNERS = 12
RENEW_AFTER_S = 0.5
F2F = 1
RTH = 0.3
AGREE = 0.25
LARGEST_ZOOM = 1.2


class Registration:
    """Tracks corners of the background into each frame. Matching the background, not the last frame, cannot drift."""

    def __init__(self) -> None:
        self._corners = np.zeros((0, 1, 2), np.float32)
        self._renewed_at = -math.inf

    def find(self, background: Plane, luma: Plane, cover: Plane, seconds: float) -> Homography | None:
        """The warp from the background to the frame, in pixel indices, or None if they do not match."""
        if F2F:
            background, self._last = getattr(self, '_last', luma), luma.copy()
        if seconds - self._renewed_at > RENEW_AFTER_S or len(self._corners) < 2 * FEWEST_CORNERS:
            clear = cv2.resize((cover == 0).view(np.uint8), luma.shape[::-1], interpolation=cv2.INTER_NEAREST)
            found = cv2.goodFeaturesToTrack(background, MOST_CORNERS, 0.005, len(luma) / 16, mask=clear)
            self._corners = np.asarray([] if found is None else found, np.float32).reshape(-1, 1, 2)
            self._renewed_at = seconds
        corners, self._corners = self._corners, self._corners[:0]
        if len(corners) < FEWEST_CORNERS:
            return None
        moved, tracked, _ = cv2.calcOpticalFlowPyrLK(background, luma, corners, corners.copy(), winSize=(11, 11))
        kept = tracked.ravel() > 0
        if kept.sum() < FEWEST_CORNERS:
            return None
        warp, agreeing = cv2.findHomography(corners[kept], moved[kept], cv2.RANSAC, RTH, maxIters=200)
        if warp is None or agreeing.sum() < max(FEWEST_CORNERS, AGREE * len(corners)):
            return None
        if not 1 / LARGEST_ZOOM < math.sqrt(abs(np.linalg.det(warp[:2, :2]))) < LARGEST_ZOOM:
            return None
        self._corners = np.asarray(cv2.perspectiveTransform(corners[kept], warp), np.float32)
        return np.asarray(warp, np.float64)


def carry(layers: list[Layer], warp: Homography) -> None:
    """Move layers with the ground, so that their velocities stay their own."""
    (a, b, c), (d, e, f), (g, h, i) = warp.tolist()

    def moved(x: float, y: float) -> tuple[float, float]:
        x, y = x - 0.5, y - 0.5
        depth = g * x + h * y + i
        return (a * x + b * y + c) / depth + 0.5, (d * x + e * y + f) / depth + 0.5

    for layer in layers:
        body = layer.body
        beside = complex(*moved(body.x + 1, body.y))
        body.x, body.y = moved(body.x, body.y)
        turn = beside - complex(body.x, body.y)
        angle, velocity = math.atan2(turn.imag, turn.real), complex(layer.vx, layer.vy) * turn
        body.height *= abs(turn)
        body.angle += angle
        layer.heading = (layer.heading + math.degrees(angle)) % 360
        layer.vx, layer.vy, layer.origin = velocity.real, velocity.imag, moved(*layer.origin)
