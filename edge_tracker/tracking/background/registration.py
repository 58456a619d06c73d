"""Following a moving camera."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane

Homography = NDArray[np.float64]

MOST_CORNERS = 80
FEWEST_CORNERS = 12
RENEW_AFTER_S = 0.15
LARGEST_ZOOM = 1.2
FLOW: dict[str, Any] = {"winSize": (8, 8), "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)}


class Registration:
    """Follows corners from frame to frame, and fits a homography to how far they have come since they were chosen.

    Over one frame a slow vehicle's corners would pass for the ground's, and drag the fit along.
    """

    def __init__(self) -> None:
        self._last: Plane | None = None
        self._first = self._corners = np.zeros((0, 1, 2), np.float32)
        self._so_far: Homography = np.eye(3)
        self._chosen_at = -math.inf

    def find(self, luma: Plane, cover: Plane, seconds: float) -> Homography | None:
        """The warp from the last frame to this one, in pixel indices, or None if they do not match."""
        last, self._last = self._last, luma.copy()
        if last is None:
            return np.eye(3)
        if seconds - self._chosen_at > RENEW_AFTER_S or len(self._corners) < 3 * FEWEST_CORNERS:
            self._choose(last, cover, seconds)
        corners, self._corners = self._corners, self._corners[:0]
        if len(corners) < FEWEST_CORNERS:
            return None
        moved, tracked, _ = cv2.calcOpticalFlowPyrLK(last, luma, corners, corners.copy(), **FLOW)
        kept = tracked.ravel() > 0
        if kept.sum() < FEWEST_CORNERS:
            return None
        so_far, agreeing = cv2.findHomography(self._first[kept], moved[kept], cv2.USAC_FAST, 0.5, maxIters=200)
        if so_far is None or agreeing.sum() < max(FEWEST_CORNERS, 0.25 * len(corners)):
            return None
        warp = so_far @ np.linalg.inv(self._so_far)
        if not 1 / LARGEST_ZOOM < math.sqrt(abs(np.linalg.det(warp[:2, :2] / warp[2, 2]))) < LARGEST_ZOOM:
            return None
        self._first, self._corners = self._first[kept], np.asarray(moved[kept], np.float32)
        self._so_far = np.asarray(so_far, np.float64)
        return np.asarray(warp, np.float64)

    def _choose(self, luma: Plane, cover: Plane, seconds: float) -> None:
        half = cv2.resize(luma, cover.shape[::-1], interpolation=cv2.INTER_AREA)
        found = cv2.goodFeaturesToTrack(half, MOST_CORNERS, 0.003, len(half) / 12, mask=(cover == 0).view(np.uint8))
        self._first = self._corners = np.asarray([] if found is None else 2 * found + 0.5, np.float32).reshape(-1, 1, 2)
        self._so_far, self._chosen_at = np.eye(3), seconds
