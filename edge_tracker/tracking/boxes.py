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


def iou(a: Bounds, b: Bounds) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared)


def nesting(a: Bounds, b: Bounds) -> float:
    """The share of the smaller box that lies in the larger."""
    return shared_area(a, b) / min(area(a), area(b))


def clipped(box: Bounds, within: Bounds) -> Bounds:
    """A box that lies outside keeps a sliver, so that its area is never 0."""
    left, top = min(max(box[0], within[0]), within[2] - 1), min(max(box[1], within[1]), within[3] - 1)
    return left, top, max(min(box[2], within[2]), left + 1), max(min(box[3], within[3]), top + 1)


def hull(a: Bounds, b: Bounds) -> Bounds:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def length(box: Bounds) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def cells(box: Bounds, side: float) -> tuple[slice, slice]:
    """The rows and columns of a grid whose cells have their centres in the box."""
    left, top, right, bottom = box
    rows = slice(max(0, int(top / side + 0.5)), max(0, int(bottom / side + 0.5)))
    return rows, slice(max(0, int(left / side + 0.5)), max(0, int(right / side + 0.5)))


def blended(old: Bounds, new: Bounds, gain: float, size_gain: float) -> Bounds:
    """`old`, with its centre and its size each moved a share of the way to those of `new`."""
    shifts = [after - before for before, after in zip(old, new, strict=True)]
    left, top, right, bottom = (
        old[side] + (gain * (shifts[side] + shifts[side - 2]) + size_gain * (shifts[side] - shifts[side - 2])) / 2
        for side in range(4)
    )
    return left, top, right, bottom


def completed(box: Bounds, beyond: Bounds, within: Bounds) -> Bounds:
    """Where `within` cuts a box, its side is that of `beyond`."""
    near = 0.03 * length(box)
    left, top = (min(box[n], beyond[n]) if box[n] < within[n] + near else box[n] for n in (0, 1))
    right, bottom = (max(box[n], beyond[n]) if box[n] > within[n] - near else box[n] for n in (2, 3))
    return left, top, right, bottom
