from edge_tracker.kernels import Octets
from edge_tracker.kernels.spans import Spans

def smooth(source: Octets, out: Octets, within: Spans | None = None) -> None: ...
