"""The automatic part of the review: why a blob is not one whole object. An empty reason means that it is."""

from __future__ import annotations

import statistics
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from edge_tracker.training.blobs import Blob
from edge_tracker.training.silhouettes import Silhouette, fitting_width, normalise
from edge_tracker.training.walks import Walk

FEWEST_SIGHTINGS = 3
LEAST_TRAVEL = 0.7
"""From the start of a walk to its end, in sizes: a blob's size is the root of its area."""
LEAST_SPEED = 0.3
"""Sizes a second."""
LEAST_FILL = 0.25
"""Of its box."""
AREA_JUMP = 1.3
NEIGHBOURS = 3
FEWEST_RECOGNISED = 24
SPECK_SHARE = 0.06
"""Of the area of the blob to which a typical foreground pixel belongs."""
SIZE_SPREAD = 1.3
"""How much larger or smaller than is usual at its height in the picture a blob may be."""
PAIR_SIZE = 1.17
"""A walk that is this much larger and wider than usual throughout is two who walk abreast."""
SHAPE_SPREAD = 3.0
"""In median absolute deviations of the overlap with the usual shape."""


def walk_faults(walk: Walk) -> list[str]:
    """One reason for each blob, from its own walk alone."""
    blobs = walk.blobs
    travel = max(abs(blob.centre - blobs[0].centre) for blob in blobs)
    if len(blobs) < FEWEST_SIGHTINGS or travel < LEAST_TRAVEL * statistics.median(blob.size for blob in blobs):
        return ["not travelling"] * len(blobs)
    return [
        "not alone"
        if walk.group or blob in walk.crowded
        else _fault(blob, blobs[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1])
        for at, blob in enumerate(blobs)
    ]


def _fault(blob: Blob, near: list[Blob]) -> str:
    step = near[-1].centre - near[0].centre
    if (blob.cut_at_side and abs(step.real) > abs(step.imag) / 2) or (
        blob.cut_at_end and abs(step.imag) > abs(step.real) / 2
    ):
        return "cut by the edge"
    if blob.lone_person:  # a pause or a sudden change of size does not make them any less whole
        return ""
    if abs(step) < LEAST_SPEED * blob.size * (near[-1].seconds - near[0].seconds):
        return "not travelling"
    usual = statistics.median(other.area for other in near)
    if blob.area < LEAST_FILL * blob.mask.size or not 1 / AREA_JUMP < blob.area / usual < AREA_JUMP:
        return "broken up"
    return ""


def outlier_faults(blobs: Sequence[Blob], silhouettes: Sequence[Silhouette]) -> list[str]:
    """One reason for each blob, from all the others of its video."""
    if not blobs:
        return []
    areas = np.array([blob.area for blob in blobs])
    specks = areas < SPECK_SHARE * np.exp(np.average(np.log(areas), weights=areas))
    unrecognised = _unrecognised(blobs)
    plausible = ~specks & ~unrecognised if (~specks & ~unrecognised).any() else ~specks
    # Those who walk along an edge are all there is to learn from in a view too close to hold a whole body.
    along_edge = np.array([blob.cut_at_side or blob.cut_at_end for blob in blobs])
    cut = along_edge & (along_edge[plausible].mean() < 0.5)
    sizes = _relative_sizes(blobs, ~cut & plausible)
    walks = np.array([one.walk for one in silhouettes])
    aspects = np.array([blob.mask.shape[1] / len(blob.mask) for blob in blobs])
    excess = np.minimum(sizes, aspects / np.median(aspects[plausible]))
    pairs = np.isin(walks, [walk for walk in set(walks) if np.median(excess[walks == walk]) > PAIR_SIZE])
    odd_size = specks | pairs | (sizes > SIZE_SPREAD) | (sizes < 1 / SIZE_SPREAD)
    patches = normalise(silhouettes, fitting_width(silhouettes))
    usual = np.average(patches, axis=0, weights=np.where(cut | unrecognised | odd_size, 1e-6, 1)) >= 0.5
    overlaps = np.minimum(patches, usual).sum(axis=(1, 2)) / np.maximum(patches, usual).sum(axis=(1, 2))
    shortfalls = np.median(overlaps[plausible]) - overlaps
    odd_shape = shortfalls > SHAPE_SPREAD * max(np.median(abs(shortfalls[plausible])), 0.04)
    faults = {
        "cut by the edge": cut,
        "not one whole person": unrecognised,
        "odd size": odd_size,
        "odd shape": odd_shape,
    }
    return [str(fault) for fault in np.select(list(faults.values()), list(faults), "")]


def _unrecognised(blobs: Sequence[Blob]) -> NDArray[np.bool_]:
    """None are, if the video is not of people, or shows them in a way that the network knows too badly."""
    lone = np.array([blob.lone_person for blob in blobs])
    of_people = 2 * sum(blob.on_person for blob in blobs) > len(blobs) and lone.sum() >= FEWEST_RECOGNISED
    return ~lone if of_people else np.zeros_like(lone)


def _relative_sizes(blobs: Sequence[Blob], trusted: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Each size over the usual one at its row, which follows a line of least absolute error.

    Large blobs weigh more, since fragments are many and small.
    """
    sizes = np.array([blob.size for blob in blobs])
    rows = np.array([(1, blob.centre.imag) for blob in blobs])
    weights = trusted.astype(np.float64)
    for _ in range(10):
        expected = rows @ np.linalg.lstsq(rows * weights[:, None], sizes * weights, rcond=None)[0]
        weights = trusted * np.sqrt(sizes / (abs(sizes - expected) + 0.5))
    return np.asarray(sizes / np.maximum(expected, 1), np.float64)
