"""Upright rectangles, as left, top, right and bottom."""

Bounds = tuple[float, float, float, float]


def area(box: Bounds) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def grown(box: Bounds, margin: float) -> Bounds:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def shared_area(a: Bounds, b: Bounds) -> float:
    if a[0] >= b[2] or b[0] >= a[2] or a[1] >= b[3] or b[1] >= a[3]:
        return 0.0
    return (min(a[2], b[2]) - max(a[0], b[0])) * (min(a[3], b[3]) - max(a[1], b[1]))


def overlap(a: Bounds, b: Bounds) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared)


def nesting(a: Bounds, b: Bounds) -> float:
    """The share of the smaller box that lies in the larger."""
    return shared_area(a, b) / min(area(a), area(b))
