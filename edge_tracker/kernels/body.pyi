import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels import Floats, Octets

GRID: tuple[int, int]

class Pose:
    planes: memoryview
    area: float
    cell_width: float
    cell_height: float
    width: float
    height: float
    lift: float
    squareness: float
    def __init__(
        self, planes: Floats, cell: tuple[float, float], box: tuple[float, float, float], squareness: float
    ) -> None: ...

class Body:
    pose: Pose
    x: float
    y: float
    height: float
    stretch: float
    angle: float
    shear: float
    rank: float
    def __init__(
        self, pose: Pose, x: float, y: float, height: float, stretch: float = 1, angle: float = 0, shear: float = 0
    ) -> None: ...
    def copy(self) -> Body: ...
    def bounds(self) -> tuple[float, float, float, float]: ...
    def matrix(self) -> NDArray[np.float64]: ...
    def paint(self, cover: Octets, halo: bool = True) -> None: ...
