from edge_tracker.kernels import Octets
from edge_tracker.kernels.spans import Spans

class Picture:
    seen: Octets | memoryview | None
    def __init__(self, rows: int, columns: int) -> None: ...
    def load(self, foreground: Octets, luma: Octets, u: Octets, v: Octets, within: Spans | None = None) -> None: ...
