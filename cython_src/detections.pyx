"""From the network's output to boxes."""
from libc.math cimport expf
from simd cimport greater, lesser

import numpy as np


cdef inline float iou(const float* a, const float* b) noexcept nogil:
    cdef float across = greater(lesser(a[2], b[2]) - greater(a[0], b[0]), 0)
    cdef float shared = across * greater(lesser(a[3], b[3]) - greater(a[1], b[1]), 0)
    return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared)


def suppress(const float[:, :, ::1] planes, float stride, float unit, float least, float same, float voting, int most):
    """Non-maximum suppression, in which the cells that agree with a peak vote on its box.

    The first plane is the logit, and the last four are distances to the box's sides, in `unit` pixels. Return the row,
    the column and the box of at most `most` peaks above `least`, highest first.
    """
    cdef Py_ssize_t sides = planes.shape[0] - 4, count = 0, x, y, i, best, side
    cdef float[:, ::1] cells = np.empty((planes.shape[1] * planes.shape[2], 8), np.float32)
    cdef float[5] sums
    cdef float overlap
    for y in range(planes.shape[1]):
        for x in range(planes.shape[2]):
            if planes[0, y, x] > least:  # its box, its logit, its vote, its row and its column
                cells[count, 0] = (x + 0.5) * stride - planes[sides, y, x] * unit
                cells[count, 1] = (y + 0.5) * stride - planes[sides + 1, y, x] * unit
                cells[count, 2] = greater((x + 0.5) * stride + planes[sides + 2, y, x] * unit, cells[count, 0] + 1)
                cells[count, 3] = greater((y + 0.5) * stride + planes[sides + 3, y, x] * unit, cells[count, 1] + 1)
                cells[count, 4], cells[count, 5] = planes[0, y, x], expf(lesser(planes[0, y, x], 2))
                cells[count, 6], cells[count, 7] = y, x
                count += 1
    peaks = []
    while count and len(peaks) < most:
        best = 0
        for i in range(count):
            best = i if cells[i, 4] > cells[best, 4] else best
        if cells[best, 4] <= least:
            break
        sums = [0, 0, 0, 0, 0]
        for i in range(count):
            overlap = 1 if i == best else iou(&cells[best, 0], &cells[i, 0])
            if overlap > same:
                cells[i, 4] = least
            if overlap > voting:
                for side in range(4):
                    sums[side] += cells[i, 5] * cells[i, side]
                sums[4] += cells[i, 5]
        box = sums[0] / sums[4], sums[1] / sums[4], sums[2] / sums[4], sums[3] / sums[4]
        peaks.append((<int>cells[best, 6], <int>cells[best, 7], box))
    return peaks
