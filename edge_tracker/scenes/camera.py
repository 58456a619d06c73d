"""A pinhole camera over flat ground."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Point = tuple[float, float]
Size = tuple[int, int]

ASPECT = 4 / 3


@dataclass(frozen=True)
class Camera:
    """Its field of view is always 4:3; other picture sizes stretch it, so shares of the picture mean the same."""

    height: float = 3.2
    tilt: float = 24.0
    """Degrees below the horizon: 90 looks straight down."""
    field: float = 62.0
    """Degrees from the left edge to the right."""
    aim: Point = (0.0, 0.0)
    """The ground at the picture's centre."""
    turn: float = 0.0
    """Degrees anticlockwise about `aim`, seen from above."""

    def matrix(self, size: Size) -> Floats:
        """Takes (x, y, z, 1) to (column, row, 1) times the depth."""
        tilt, turn = math.radians(self.tilt), math.radians(self.turn)
        right = np.array([math.cos(turn), math.sin(turn), 0])
        ahead = np.array([-right[1] * math.cos(tilt), right[0] * math.cos(tilt), -math.sin(tilt)])
        axes = np.array([right, np.cross(ahead, right), ahead])
        eye = np.array([*self.aim, 0]) - ahead * self.height / math.sin(tilt)
        across, down = self.focal_lengths(size)
        lens = np.array([[across, 0, size[0] / 2], [0, down, size[1] / 2], [0, 0, 1]])
        return np.asarray(lens @ np.column_stack([axes, -axes @ eye]))

    def focal_lengths(self, size: Size) -> Point:
        focal = 0.5 / math.tan(math.radians(self.field / 2))
        return focal * size[0], focal * size[1] * ASPECT

    def share(self, x: float, y: float, z: float = 0.0) -> Point:
        """Where a point of the world appears, in shares of the picture, as zones and lines are given."""
        column, row, depth = self.matrix((1, 1)) @ (x, y, z, 1)
        return float(column / depth), float(row / depth)

    def ground(self, across: float, down: float) -> Point:
        """The ground seen at these shares of the picture."""
        x, y, scale = np.linalg.solve(self.matrix((1, 1))[:, [0, 1, 3]], (across, down, 1))
        return float(x / scale), float(y / scale)
