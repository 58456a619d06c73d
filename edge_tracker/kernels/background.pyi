from edge_tracker.kernels import Floats, Octets
from edge_tracker.kernels.spans import Spans

def probability(
    luma: Octets,
    u: Octets,
    v: Octets,
    luma_model: Floats,
    chroma_model: Floats,
    out: Octets,
    black: float = 0,
    within: Spans | None = None,
) -> None: ...
def learn(
    luma: Octets,
    u: Octets,
    v: Octets,
    foreground: Octets,
    cover: Octets,
    luma_model: Floats,
    chroma_model: Floats,
    seconds: float,
    mean_rate: float,
    variance_rate: float,
    patience: float,
    turn: int,
    turns: int,
    rests: int,
    most_variance: float = ...,
) -> None: ...
