from edge_tracker.kernels import Octets
from edge_tracker.kernels.spans import Spans

def to_yuv(image: Octets, luma: Octets, u: Octets, v: Octets, within: Spans | None = None) -> None: ...
