from edge_tracker.kernels.body import Body, Pose
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture
from edge_tracker.kernels.wsl import Wsl

def fit(
    patch: Patch,
    picture: Picture,
    body: Body,
    prior: Body,
    stiffness: tuple[float, float, float, float, float, float],
    look: Wsl | None,
    alpha: float,
    steps: int,
) -> None: ...
def residuals(patch: Patch, pose: Pose, look: Wsl) -> tuple[float, float]: ...
