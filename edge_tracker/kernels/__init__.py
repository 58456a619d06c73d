"""Compiled loops, built from cython_src/. They check nothing: their callers do."""

import numpy as np
from numpy.typing import NDArray

Octets = NDArray[np.uint8]
Floats = NDArray[np.float32]
