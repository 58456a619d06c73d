"""Notices a camera that pans too slowly for the background model to call it moved."""

from __future__ import annotations

import cv2
import numpy as np

from edge_tracker.frame import Frame

EVERY_SECONDS = 1.0
GRID = np.stack(np.meshgrid(np.linspace(0.1, 0.9, 7), np.linspace(0.1, 0.9, 5)), axis=-1).reshape(-1, 2)
STILL_PIXELS = 1.0
MOVING_SHARE = 0.7
"""Of the grid's points. People near the camera move fewer."""


class Drift:
    def __init__(self) -> None:
        self._last: Frame | None = None
        self._moving = False

    def moving(self, frame: Frame) -> bool:
        last = self._last
        if last is None or last.y.shape != frame.y.shape:
            self._last = frame
        elif frame.seconds - last.seconds >= EVERY_SECONDS:
            points = (GRID * frame.y.shape[::-1]).astype(np.float32)
            moved, found, _ = cv2.calcOpticalFlowPyrLK(
                last.y, frame.y, points, points.copy(), winSize=(21, 21), maxLevel=2
            )
            shifted = (np.linalg.norm(moved - points, axis=1) > STILL_PIXELS) & (found.ravel() == 1)
            self._last, self._moving = frame, bool(shifted.mean() > MOVING_SHARE)
        return self._moving
