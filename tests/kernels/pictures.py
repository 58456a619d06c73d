"""What the kernel tests share. They need only NumPy, so that they also run under emulation."""

import numpy as np

from edge_tracker.kernels.body import GRID, Pose
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture

ROWS, COLUMNS = GRID
CELL = 0.75 / COLUMNS, 1.25 / ROWS


def ramp(values, start, end):
    return np.clip((values - start) / (end - start), 0, 1)


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def doubled(plane):
    return plane.repeat(2, axis=0).repeat(2, axis=1)


def figure(across, down, width=0.2):
    """A soft, lopsided silhouette, in body heights from its centre."""
    return ramp(np.hypot(across / (width + 0.1 * down), down / 0.5), 1.15, 0.85)


def clothes(across, down):
    return 120 + 40 * np.sin(9 * across) + 40 * np.cos(7 * down)


def cells():
    down, across = np.indices(GRID)
    return (across - (COLUMNS - 1) / 2) * CELL[0], (down - (ROWS - 1) / 2) * CELL[1]


def pose(width=0.2):
    shape = figure(*cells(), width).astype(np.float32)
    return Pose(np.array([shape, shape, shape, 1 - shape]), CELL, (0.4, 1, 0), 0)


def picture(foreground, luma=None, u=None, v=None):
    result, grey = Picture(*foreground.shape), np.full_like(foreground[::2, ::2], 128)
    result.load(foreground, foreground if luma is None else luma, grey if u is None else u, grey if v is None else v)
    return result


def portrait(body, blank=False):
    """A picture of `figure` in `clothes` where `body` is. A `blank` one is all foreground, and has no outline."""
    back = np.linalg.inv(np.vstack([body.matrix(), (0, 0, 1)]))
    column, row, _ = np.einsum("ij,jyx->iyx", back, [*np.indices((120, 160))[::-1], np.ones((120, 160))])
    place = (column - (COLUMNS - 1) / 2) * CELL[0], (row - (ROWS - 1) / 2) * CELL[1]
    return picture((255 * np.maximum(figure(*place), blank)).astype(np.uint8), clothes(*place).astype(np.uint8))


def sampled(source, body, others=(), margins=(0, 0)):
    patch = Patch()
    patch.sample(source, body, list(others), *margins)
    return patch
