"""A shape model in the form that the kernels read."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels.patch import GRID, Pose
from edge_tracker.tracking.shapes import BODY_ROWS, PATCH_ROWS, ShapeModel

SILHOUETTE, SOLID, HALO, RING = range(4)
HARD = 0.6
"""The planes of a pose. RING is the ground round it."""


def prepare_poses(model: ShapeModel) -> list[Pose]:
    return [_prepare(mean, model.patch_width) for mean in model.means]


def _prepare(mean: NDArray[np.float32], patch_width: float) -> Pose:
    rows, columns = GRID
    shape = np.pad(cv2.resize(mean, (columns, rows), interpolation=cv2.INTER_AREA)[1:-1, 1:-1], 1)
    solid = (shape > 0.4).astype(np.float32)
    near, far = (cv2.dilate(solid, np.ones((size, size), np.uint8)) for size in (3, 7))
    halo = np.pad(np.maximum(near, 0.4 * far)[1:-1, 1:-1], 1)
    ring = far * (shape < 0.1)
    planes = np.array([shape, np.clip((shape - 0.1) / (HARD - 0.1), 0, 1), halo, ring], np.float32)
    profile = mean.max(axis=0)
    width = patch_width * float(np.clip(profile / 0.6, 0, 1).mean())
    return Pose(planes, patch_width / columns, PATCH_ROWS / BODY_ROWS / rows, width)
