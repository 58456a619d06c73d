"""What has moved, however slightly. The foreground map misses the small movements of someone in the background."""

from __future__ import annotations

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.kernels import stirring
from edge_tracker.kernels.stirring import BLOCK

FLOOR, NOISES, SHAKE = 2.4, 5.0, 0.02
"""A block's variance of change must pass the first, plus the others times the view's noise and its own contrast."""


class Stirring:
    def __init__(self, rows: int, columns: int) -> None:
        self.blocks: Plane = np.zeros((rows // BLOCK, columns // BLOCK), np.uint8)
        """1 where the picture has changed since that block last did, and 2 where it plainly has."""
        self._scratch = np.zeros((2, *self.blocks.shape), np.float32)
        self._reference: Plane | None = None

    def update(self, luma: Plane) -> int:
        """Return how many blocks stirred."""
        half = np.asarray(cv2.resize(luma, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        if self._reference is None:
            self._reference = half
        return stirring.compare(half, self._reference, self._scratch, self.blocks, FLOOR, NOISES, SHAKE)
