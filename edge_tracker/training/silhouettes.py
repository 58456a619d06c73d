"""One object's outline, and its normalisation to a patch of the shape model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.shapes import BODY_ROWS, PATCH_COLUMNS, PATCH_ROWS

SOLID = 128
BODY_COLUMNS = 24
"""Nearly all bodies fit within this many of a patch's columns. The fit needs the background round them."""
OVERSAMPLING = 3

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

    @property
    def centroid(self) -> float:
        """In pixels from the left edge."""
        columns = self.mask.sum(axis=0, dtype=np.float64)
        return float((columns * np.arange(len(columns))).sum() / columns.sum()) + 0.5

    @property
    def reach(self) -> float:
        """The width of a box round the centroid that holds it all, in body heights."""
        height, width = self.mask.shape
        centroid = self.centroid
        return float(2 * max(centroid, width - centroid) / height)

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


def solid_part(mask: Plane) -> tuple[slice, slice]:
    """The rows and columns that hold the body."""
    left, top, width, height = cv2.boundingRect((mask >= SOLID).astype(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def fitting_width(silhouettes: Sequence[Silhouette]) -> float:
    """The patch width, in body heights, that leaves a margin beside nearly all of these."""
    reach = np.quantile([silhouette.reach for silhouette in silhouettes], 0.8)
    return round(float(np.clip(reach * PATCH_COLUMNS / BODY_COLUMNS, 0.2, 10)), 2)


def normalise(silhouettes: Sequence[Silhouette], patch_width: float) -> Patches:
    return np.stack([silhouette.patch(patch_width) for silhouette in silhouettes])
