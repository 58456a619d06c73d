import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels import Floats, Octets
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.patch import Patch

def describe(patch: Patch, body: Body, boxes: Octets, out: Floats) -> None: ...
def vote(features: Floats, asks: NDArray[np.int16], values: Floats) -> float: ...
