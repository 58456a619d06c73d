from edge_tracker.kernels import Floats
from edge_tracker.kernels.body import Body, Pose
from edge_tracker.kernels.picture import Picture

class Patch:
    columns: int
    rows: int
    def sample(
        self, picture: Picture, body: Body, others: list[Body], margin_columns: int = 0, margin_rows: int = 0
    ) -> None: ...
    def measure(self, pose: Pose, plane: int) -> tuple[float, float, float]: ...
    def planes(self) -> Floats: ...
