from edge_tracker.kernels.patch import Body, Patch, Pose
from edge_tracker.kernels.wsl import Wsl

def shift(
    patch: Patch,
    body: Body,
    look: Wsl | None,
    look_weight: float,
    doubt: float,
    sigma_columns: float,
    sigma_rows: float,
) -> tuple[float, float]: ...
def best_pose(patch: Patch, poses: list[Pose], costs: list[float]) -> int: ...
