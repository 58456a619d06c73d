"""Which side of a vehicle's foreground is its shadow. A hard one is as dark as a black car, so the light ones tell."""

from __future__ import annotations

import math
from collections import deque
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.boxes import Bounds, cells

DARK = 0.65
"""Of the road's grey. Nothing lighter is a hard shadow."""
LEAST_LIGHT, REMEMBERED, FEWEST = 0.25, 60, 4
"""The share of a light vehicle that is not dark, and how many sightings of such vehicles are kept and needed."""
UNDERSIDE, LONGEST = 0.02, 0.4
"""Shares of the box: what is dark under any vehicle, and the most that is cut off."""


class Shadows:
    def __init__(self) -> None:
        self._offsets: deque[tuple[float, float]] = deque(maxlen=REMEMBERED)
        self._across = self._down = 0.0

    def note(self, box: Bounds, luma: Plane, road: NDArray[np.float32], foreground: Plane) -> None:
        """`box` is round a vehicle that stands clear."""
        region = cells(box, 1)
        whole = cv2.moments(foreground[region])
        light = cv2.moments(foreground[region] * (luma[region] > DARK * road[region]))
        if light["m00"] > LEAST_LIGHT * whole["m00"]:
            x, y = (whole[axis] / whole["m00"] - light[axis] / light["m00"] for axis in ("m10", "m01"))
            self._offsets.append((x / (box[2] - box[0]), y / (box[3] - box[1])))
            if len(self._offsets) >= FEWEST:
                # A shadow moves the middle of the foreground by half its length.
                self._across, self._down = (
                    _beyond_underside(2 * median(axis)) for axis in zip(*self._offsets, strict=True)
                )

    def without(self, box: Bounds) -> Bounds:
        left, top, right, bottom = box
        across, down = self._across * (right - left), self._down * (bottom - top)
        left, right = (left, right - across) if across > 0 else (left - across, right)
        top, bottom = (top, bottom - down) if down > 0 else (top - down, bottom)
        return left, top, right, bottom


def _beyond_underside(share: float) -> float:
    return math.copysign(min(max(abs(share) - UNDERSIDE, 0), LONGEST), share)
