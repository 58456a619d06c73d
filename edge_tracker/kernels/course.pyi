from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels.body import Body

# Kernels are below `tracking`, so its `Layer` and `Perspective` cannot be named here.
def predict(layer: Any, rigid: bool, perspective: Any, dt: float) -> Body: ...
def correct(layer: Any, predicted: Body, rigid: bool, seconds: float, dt: float) -> None: ...
def carry(layers: list[Any], warp: NDArray[np.float64]) -> None: ...
