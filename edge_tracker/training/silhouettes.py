"""One object's outline, and its normalisation to a patch of the shape model."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.layers.shapes import BODY_ROWS, PATCH_COLUMNS, PATCH_ROWS

SOLID = 128
BODY_COLUMNS = 24
"""Nearly all bodies fit within this many of a patch's columns. The fit needs the background round them."""
OVERSAMPLING = 3
STORED_SIDE = 128
MOST_SILHOUETTES = 1200
"""Kept from each input. More would not change the poses, and memory must not grow with a video's length."""

Patches = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Silhouette:
    mask: Plane
    """Foreground from 0 to 255, cropped to its solid part."""
    walk: int | None = None
    """Shared by the silhouettes of one object on one way through the picture."""
    seconds: float = 0.0
    picture: Plane | None = None
    """BGR, the size of the mask, for people to look at."""

    @classmethod
    def cut(cls, mask: Plane, walk: int | None = None, seconds: float = 0, picture: Plane | None = None) -> Silhouette:
        """Crop a mask that has a solid part to that part, and bring it to the stored size."""
        left, top, width, height = cv2.boundingRect((mask >= SOLID).astype(np.uint8))
        scale = STORED_SIDE / max(width, height)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR

        def stored(image: Plane) -> Plane:
            return np.asarray(cv2.resize(image[top : top + height, left : left + width], size, interpolation=method))

        return cls(stored(mask), walk, seconds, None if picture is None else stored(picture))

    def turned(self, degrees: float) -> Silhouette:
        """A copy that belongs to no walk."""
        mask = np.pad(self.mask, STORED_SIDE // 2)
        turn = cv2.getRotationMatrix2D((mask.shape[1] / 2, len(mask) / 2), degrees, 1)
        return Silhouette.cut(np.asarray(cv2.warpAffine(mask, turn, mask.shape[::-1])))

    @cached_property
    def centroid(self) -> float:
        """In pixels from the left edge."""
        columns = self.mask.sum(axis=0, dtype=np.float64)
        return float((columns * np.arange(len(columns))).sum() / max(columns.sum(), 1)) + 0.5

    @property
    def reach(self) -> float:
        """The width of a box round the centroid that holds it all, in body heights."""
        height, width = self.mask.shape
        centroid = self.centroid
        return float(2 * max(centroid, width - centroid) / height)

    @property
    def lean(self) -> float:
        """Degrees between its long axis and the vertical."""
        moments = cv2.moments(self.mask)
        return abs(math.degrees(math.atan2(2 * moments["mu11"], moments["mu02"] - moments["mu20"]))) / 2

    def area(self, patch_width: float) -> float:
        """In pixels of a patch, including any part that the patch would cut off."""
        return float(self.mask.sum()) / 255 * BODY_ROWS * PATCH_COLUMNS / (patch_width * len(self.mask) ** 2)

    def patch(self, patch_width: float) -> Patches:
        """Scaled and centred as a shape model's poses are, from 0 to 1."""
        across = OVERSAMPLING * PATCH_COLUMNS / (patch_width * len(self.mask))
        down = OVERSAMPLING * BODY_ROWS / len(self.mask)
        width, height = OVERSAMPLING * PATCH_COLUMNS, OVERSAMPLING * PATCH_ROWS
        # OpenCV puts a pixel's centre, not its corner, on the whole number.
        left = width / 2 - across * self.centroid + (across - 1) / 2
        top = (height - OVERSAMPLING * BODY_ROWS) / 2 + (down - 1) / 2
        large = cv2.warpAffine(self.mask, np.array([[across, 0, left], [0, down, top]]), (width, height))
        small = cv2.resize(large, (PATCH_COLUMNS, PATCH_ROWS), interpolation=cv2.INTER_AREA)
        return np.divide(small, 255, dtype=np.float32)


def fitting_width(silhouettes: Sequence[Silhouette]) -> float:
    """The patch width, in body heights, that leaves a margin beside nearly all of these."""
    reach = np.quantile([silhouette.reach for silhouette in silhouettes], 0.8)
    return round(float(np.clip(reach * PATCH_COLUMNS / BODY_COLUMNS, 0.2, 10)), 2)


def normalise(silhouettes: Sequence[Silhouette], patch_width: float) -> Patches:
    return np.stack([silhouette.patch(patch_width) for silhouette in silhouettes])
