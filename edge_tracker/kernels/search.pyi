from edge_tracker.kernels.body import Body, Pose
from edge_tracker.kernels.patch import Patch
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
