from edge_tracker.kernels import Floats, Octets

BLOCK: int

def compare(
    luma: Octets, reference: Octets, scratch: Floats, stirred: Octets, floor: float, noises: float, shake: float
) -> int: ...
