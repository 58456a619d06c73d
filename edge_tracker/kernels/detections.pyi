from edge_tracker.kernels import Floats

def suppress(
    planes: Floats, stride: float, unit: float, least: float, same: float, voting: float, most: int
) -> list[tuple[int, int, tuple[float, float, float, float]]]: ...
