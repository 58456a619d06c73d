"""The frame and its foreground map, packed for the layers to read."""
from edge_tracker.kernels.spans cimport Spans, span
from libc.stdint cimport uint8_t, uint32_t
from simd cimport const_octets, const_words, wide, words

import numpy as np

cdef enum:
    LEVELS = 3


cdef wide pack_row(
    const_octets foreground, const_octets luma, const_octets u, const_octets v, words out, Py_ssize_t pairs
) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint32_t colour
    for x in range(pairs):  # vectorised
        colour = <uint32_t>u[x] << 16 | <uint32_t>v[x] << 24
        out[2 * x] = colour | foreground[2 * x] | <uint32_t>luma[2 * x] << 8
        out[2 * x + 1] = colour | foreground[2 * x + 1] | <uint32_t>luma[2 * x + 1] << 8


cdef inline uint32_t halfway(uint32_t a, uint32_t b) noexcept nogil:
    """The mean of each of four bytes."""
    return (a & b) + ((a ^ b) >> 1 & <uint32_t>0x7F7F7F7F)


cdef wide halve_row(const_words upper, const_words lower, words out, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(count):  # vectorised
        out[x] = halfway(halfway(upper[2 * x], upper[2 * x + 1]), halfway(lower[2 * x], lower[2 * x + 1]))


cdef class Picture:
    """Foreground, Y, U and V in one word a pixel, so that one read fetches all, with smaller copies made on demand.

    `seen` is None, or half the size: 255 where the camera sees people, 0 where it is masked.
    """

    def __init__(self, int rows, int columns):
        self.seen = None
        self.levels = np.zeros((LEVELS, rows, columns), np.uint32)

    def load(
        self, const uint8_t[:, ::1] foreground, const uint8_t[:, ::1] luma,
        const uint8_t[:, ::1] u, const uint8_t[:, ::1] v, Spans within=None,
    ):
        cdef Py_ssize_t y, x, end
        with nogil:
            for y in range(luma.shape[0]):
                x, end = span(within, y, 2 * u.shape[1])
                pack_row(
                    &foreground[y, x], &luma[y, x], &u[y // 2, x // 2], &v[y // 2, x // 2], &self.levels[0, y, x],
                    (end - x) // 2,
                )
        self.ready = 0

    cdef void build(self, int level) noexcept nogil:
        cdef Py_ssize_t y
        while self.ready < level:
            self.ready += 1
            for y in range(self.levels.shape[1] >> self.ready):
                halve_row(
                    &self.levels[self.ready - 1, 2 * y, 0], &self.levels[self.ready - 1, 2 * y + 1, 0],
                    &self.levels[self.ready, y, 0], self.levels.shape[2] >> self.ready,
                )
