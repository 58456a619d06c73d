from collections.abc import Sequence

class HeightPlane:
    def __init__(
        self,
        unit: float,
        middle: tuple[float, float],
        plane: Sequence[float] = ...,
        covariance: Sequence[float] = ...,
        spread: float = 0,
    ) -> None: ...
    def at(self, x: float, foot: float) -> tuple[float, float]: ...
