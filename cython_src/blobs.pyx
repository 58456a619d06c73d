"""Foreground that no layer explains, at half the picture's size."""
from libc.stdint cimport uint8_t, uint16_t
from simd cimport const_octets, octets, wide


cdef wide unexplained_row(
    const_octets upper, const_octets lower, const_octets cover, uint16_t level, octets out, Py_ssize_t count, int* found
) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint16_t here = 0, block
    cdef uint8_t solid
    for x in range(count):  # vectorised
        block = upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]
        solid = (block > level) & (cover[x] < 128)
        out[x] = solid
        here += solid
    found[0] += here


def unexplained(const uint8_t[:, ::1] foreground, const uint8_t[:, ::1] cover, int level, uint8_t[:, ::1] out):
    """Write 1 where the foreground is above `level` and `cover` is below half. Return how many such cells there are."""
    cdef Py_ssize_t y
    cdef int found = 0
    with nogil:
        for y in range(out.shape[0]):
            unexplained_row(
                &foreground[2 * y, 0], &foreground[2 * y + 1, 0], &cover[y, 0], 4 * level,
                &out[y, 0], out.shape[1], &found,
            )
    return found


def skyline(const uint8_t[:, :] mask):
    """For each column, the first set row and the row after the last; an empty column has the height and 0."""
    cdef Py_ssize_t rows = mask.shape[0], x, top, bottom
    tops, bottoms = [], []
    for x in range(mask.shape[1]):
        top, bottom = 0, rows
        while top < rows and not mask[top, x]:
            top += 1
        while bottom and not mask[bottom - 1, x]:
            bottom -= 1
        tops.append(top)
        bottoms.append(bottom)
    return tops, bottoms
