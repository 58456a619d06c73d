"""A shape model in the form that the kernels read."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels.body import GRID, Pose
from edge_tracker.tracking.layers.shapes import BODY_ROWS, PATCH_ROWS, ShapeModel

SILHOUETTE, SOLID, HALO, RING = range(4)
"""The planes of a pose: its mean, what it hides, what it keeps out of the background, and the ground round it."""
BOX = 0.87, 0.97, 0.03
"""A box's width and height against its pose's, and its lift. Blur and shade swell foreground, most at the feet."""


def prepare_poses(model: ShapeModel) -> list[Pose]:
    return [_prepare(mean, model) for mean in model.means]


def _prepare(mean: NDArray[np.float32], model: ShapeModel) -> Pose:
    rows, columns = GRID
    sharp = np.clip(0.45 + 1.3 * (mean - 0.45), 0, 1)  # a blurred mean fits too large
    shape = np.pad(cv2.resize(sharp, (columns, rows), interpolation=cv2.INTER_AREA)[1:-1, 1:-1], 1)
    near, far = (cv2.dilate((shape > 0.4).astype(np.float32), np.ones((size, size), np.uint8)) for size in (3, 7))
    halo = np.pad(np.maximum(near, 0.4 * far)[1:-1, 1:-1], 1)
    planes = np.array([shape, np.clip((shape - 0.1) / 0.5, 0, 1), halo, far * (shape < 0.1)], np.float32)
    # A walker's box would flicker with the stride, so all upright poses share one width.
    profiles = (model.means if model.kind == "upright" else mean).max(axis=-2)
    width = model.patch_width * float(np.clip(profiles / 0.6, 0, 1).mean())
    cell = model.patch_width / columns, PATCH_ROWS / BODY_ROWS / rows
    box = BOX[0] * width, BOX[1], BOX[2] * (model.kind == "upright")
    return Pose(planes, cell, box, 0.7 if model.kind == "vehicle" else 0)
