from edge_tracker.kernels import Floats, Octets

def survey_view(
    luma: Octets, u: Octets, v: Octets, cover: Octets, luma_model: Floats, chroma_model: Floats
) -> tuple[float, ...]: ...
def survey_box(
    luma: Octets, foreground: Octets, model: Floats, left: float, top: float, right: float, bottom: float
) -> tuple[float, ...]: ...
