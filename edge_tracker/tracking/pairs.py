"""Seen from above, two who come in abreast end up under one layer. It is broad and bulky, and has a neck."""

from __future__ import annotations

from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.blobs import SOLID
from edge_tracker.tracking.boxes import Bounds, grown
from edge_tracker.tracking.layer import Layer

LEAST_BREADTH = 1.2
"""Across the way, against along it."""
BULKS, NECKS = (1.0, 2.0), (0.0, 0.7)
"""The bulkier against the usual, the thicker a neck may be. Shoulders with dark hair between them have one too."""
UNKNOWN_BULK = 1.15
"""Until someone else has been seen."""
LEAST_SHARE = 0.4
"""Of the foreground, on either side of the neck. A suitcase has less."""
REMEMBERED = 16


class Pairs:
    def __init__(self) -> None:
        self._bulks: dict[int, float] = {}
        """The area of foreground under each of the latest tracks, as a running mean."""

    def halves(self, layer: Layer, foreground: Plane) -> list[Bounds]:
        """The boxes of two people under a layer that stands clear, or none if it holds one."""
        left, top, right, bottom = map(round, grown(layer.box, 0.1 * layer.body.height))
        if min(left, top, foreground.shape[1] - right, len(foreground) - bottom) < 0:
            return []  # at the edge, two legs come before their body
        solid = (foreground[top:bottom, left:right] > SOLID).view(np.uint8)
        moments, sideways = cv2.moments(solid), abs(layer.vx) > abs(layer.vy)
        across, along = (moments["mu02"], moments["mu20"]) if sideways else (moments["mu20"], moments["mu02"])
        if across > LEAST_BREADTH**2 * along:
            thickest = float(np.interp(self._relative(layer.id, moments["m00"]), BULKS, NECKS))
            if neck := _neck(solid.sum(axis=int(sideways)), thickest):
                first, second = np.split(solid, [neck], axis=int(not sideways))
                shift = (0, neck) if sideways else (neck, 0)
                return [_box_round(first, left, top), _box_round(second, left + shift[0], top + shift[1])]
        if layer.id and layer.score > 0.5:
            self._note(layer.id, moments["m00"])
        return []

    def _relative(self, owner: int, bulk: float) -> float:
        others = [known for other, known in self._bulks.items() if other != owner]
        return bulk / (median(others) + 1) if others else UNKNOWN_BULK

    def _note(self, owner: int, bulk: float) -> None:
        self._bulks[owner] = 0.7 * self._bulks.get(owner, bulk) + 0.3 * bulk
        if len(self._bulks) > REMEMBERED:
            del self._bulks[next(iter(self._bulks))]


def _neck(lines: NDArray[Any], thickest: float) -> int:
    """The thinnest line with enough on both sides, if it is thin against the fullest on the lesser side; else 0."""
    before = lines.cumsum()
    first, last = before.searchsorted((LEAST_SHARE * before[-1], (1 - LEAST_SHARE) * before[-1]))
    neck = int(first + lines[first : last + 1].argmin())
    return neck if neck and lines[neck] < thickest * min(lines[:neck].max(), lines[neck:].max()) else 0


def _box_round(solid: Plane, left: int, top: int) -> Bounds:
    x, y, width, height = cv2.boundingRect(solid)
    return left + x, top + y, left + x + width, top + y + height
