import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels import Floats, Octets
from edge_tracker.kernels.spans import Spans

COLOUR_BINS: int

def fade(luma: Octets, mean: Floats, typical: Floats, foreground: Octets, within: Spans | None = None) -> None: ...
def colour_bins(luma: Octets, u: Octets, v: Octets, out: NDArray[np.intc]) -> None: ...
def presume(
    luma: Octets,
    u: Octets,
    v: Octets,
    presumed: Octets,
    palette: Octets,
    foreground: Octets,
    within: Spans | None = None,
) -> None: ...
def reveal(
    luma: Octets, u: Octets, v: Octets, cover: Octets, presumed: Octets, mean: Floats, chroma_model: Floats
) -> int: ...
