"""The automatic part of the review: why a blob is not one whole object. An empty reason means that it is."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from edge_tracker.training.silhouettes import Silhouette, fitting_width, normalise
from edge_tracker.training.walks import Blob, Walk

FEWEST_SIGHTINGS = 3
LEAST_TRAVEL = 0.7
"""From the start of a walk to its end, in sizes: a blob's size is the root of its area."""
LEAST_SPEED = 0.3
"""Sizes a second."""
LEAST_FILL = 0.25
"""Of its box."""
AREA_JUMP = 1.3
NEIGHBOURS = 3
SIZE_SPREAD = 1.35
"""How much larger or smaller than is usual at its height in the picture a blob may be."""
SHAPE_SPREAD = 3.0
"""In median absolute deviations of the overlap with the usual shape."""


def walk_faults(walk: Walk) -> list[str]:
    """One reason for each blob, from its own walk alone."""
    blobs = walk.blobs
    travel = max(abs(blob.centre - blobs[0].centre) for blob in blobs)
    if len(blobs) < FEWEST_SIGHTINGS or travel < LEAST_TRAVEL * np.median([blob.size for blob in blobs]):
        return ["not travelling"] * len(blobs)
    if walk.group:
        return ["in a group"] * len(blobs)
    return [_fault(blob, blobs[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]) for at, blob in enumerate(blobs)]


def _fault(blob: Blob, near: list[Blob]) -> str:
    if blob.cut_off:
        return "cut by the edge"
    if abs(near[-1].centre - near[0].centre) < LEAST_SPEED * blob.size * (near[-1].seconds - near[0].seconds):
        return "not travelling"
    usual = np.median([other.area for other in near if not other.cut_off])
    if blob.area < LEAST_FILL * blob.mask.size or not 1 / AREA_JUMP < blob.area / usual < AREA_JUMP:
        return "broken up"
    return ""


def outlier_faults(blobs: Sequence[Blob], silhouettes: Sequence[Silhouette]) -> list[str]:
    """One reason for each blob, from all the others of its video."""
    if not blobs:
        return []
    odd_size = _odd_sizes(blobs)
    patches = normalise(silhouettes, fitting_width(silhouettes))
    usual = np.median(patches, axis=0)
    overlaps = np.minimum(patches, usual).sum(axis=(1, 2)) / np.maximum(patches, usual).sum(axis=(1, 2))
    shortfalls = np.median(overlaps) - overlaps
    odd_shape = shortfalls > SHAPE_SPREAD * max(np.median(abs(shortfalls)), 0.04)
    return [str(fault) for fault in np.select([odd_size, odd_shape], ["odd size", "odd shape"], "")]


def _odd_sizes(blobs: Sequence[Blob]) -> NDArray[np.bool_]:
    """Size follows the row, by a line of least absolute error."""
    sizes = np.array([blob.size for blob in blobs])
    rows = np.array([(1, blob.centre.imag) for blob in blobs])
    weights = np.ones(len(blobs))
    for _ in range(10):
        expected = rows @ np.linalg.lstsq(rows * weights[:, None], sizes * weights, rcond=None)[0]
        weights = 1 / np.sqrt(abs(sizes - expected) + 0.5)
    odd: NDArray[np.bool_] = (sizes > SIZE_SPREAD * expected) | (SIZE_SPREAD * sizes < expected)
    return odd
