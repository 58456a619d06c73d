"""Upright rectangles, as left, top, right and bottom. Every layer is compared with many others in each review."""

ctypedef (double, double, double, double) Box


cpdef double area(Box box) noexcept:
    return (box[2] - box[0]) * (box[3] - box[1])


cpdef double length(Box box) noexcept:
    return max(box[2] - box[0], box[3] - box[1])


cpdef double shared_area(Box a, Box b) noexcept:
    return max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)


def iou(Box a, Box b):
    cdef double shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared) if shared else 0.0


def nesting(Box a, Box b):
    """The share of the smaller box that lies in the larger."""
    cdef double shared = shared_area(a, b)
    return shared / min(area(a), area(b)) if shared else 0.0


def grown(Box box, double margin):
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def hull(Box a, Box b):
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def clipped(Box box, Box within):
    """A box that lies outside keeps a sliver, so that its area is never 0."""
    cdef double left = min(max(box[0], within[0]), within[2] - 1), top = min(max(box[1], within[1]), within[3] - 1)
    return left, top, max(min(box[2], within[2]), left + 1), max(min(box[3], within[3]), top + 1)
