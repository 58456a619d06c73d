"""Boxes on a coarse grid. A cell is in a box if its centre is, once the box has grown by `margin`."""
from libc.stdint cimport uint8_t
from simd cimport clamp

import numpy as np

ctypedef (double, double, double, double) Box

cdef struct Span:
    Py_ssize_t left, top, right, bottom


cdef inline Span span(Box box, double margin, double side, Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    return Span(
        <Py_ssize_t>clamp((box[0] - margin) / side + 0.5, 0, columns),
        <Py_ssize_t>clamp((box[1] - margin) / side + 0.5, 0, rows),
        <Py_ssize_t>clamp((box[2] + margin) / side + 0.5, 0, columns),
        <Py_ssize_t>clamp((box[3] + margin) / side + 0.5, 0, rows),
    )


cdef class Grid:
    """A number for each square of a picture, such as a time. `values` is the same memory, for NumPy."""

    cdef readonly object values
    cdef double[:, ::1] cells
    cdef double side

    def __init__(self, values, double side):
        self.values, self.cells, self.side = values, values, side

    def fill(self, Box box, double margin, double value):
        cdef Span s = span(box, margin, self.side, self.cells.shape[0], self.cells.shape[1])
        cdef Py_ssize_t x, y
        for y in range(s.top, s.bottom):
            for x in range(s.left, s.right):
                self.cells[y, x] = value

    def count(self, Box box, double margin, double least):
        """How many cells of the box hold `least` or more, and how many it has."""
        cdef Span s = span(box, margin, self.side, self.cells.shape[0], self.cells.shape[1])
        cdef Py_ssize_t x, y, found = 0
        for y in range(s.top, s.bottom):
            for x in range(s.left, s.right):
                found += self.cells[y, x] >= least
        return found, max(s.right - s.left, 0) * max(s.bottom - s.top, 0)

    def stamp(self, const uint8_t[:, ::1] levels, int least, double value, Grid unless=None, double since=0):
        """Write `value` where `levels` reach `least`, except where `unless` holds `since` or more. Count them."""
        cdef Py_ssize_t x, y, found = 0
        for y in range(self.cells.shape[0]):
            for x in range(self.cells.shape[1]):
                if levels[y, x] >= least and (unless is None or unless.cells[y, x] < since):
                    self.cells[y, x] = value
                    found += 1
        return found


def liveliest(Grid free, Grid plainly, Grid settled, Grid due, Grid tries, double since, double now, int least):
    """The row and column of the cell most worth a question, or None. All but `tries` hold times; see `Spots`.

    A cell counts if it is due, and has stirred since `since` and since it was settled; four times if plainly.
    It needs a count of `least` in the three columns and five rows round it.
    """
    cdef Py_ssize_t rows = free.cells.shape[0], columns = free.cells.shape[1], x, y, i, j
    cdef uint8_t[:, ::1] counts = np.zeros((rows + 4, columns + 2), np.uint8)
    cdef double worth, most = 0
    cdef int near
    best = None
    for y in range(rows):
        for x in range(columns):
            if free.cells[y, x] > max(settled.cells[y, x], since) and due.cells[y, x] <= now:
                counts[y + 2, x + 1] = 4 if plainly.cells[y, x] > since else 1
    for y in range(rows):
        for x in range(columns):
            if counts[y + 2, x + 1]:
                near = 0
                for i in range(5):
                    for j in range(3):
                        near += counts[y + i, x + j]
                worth = near / (1 + tries.cells[y, x])
                if near >= least and worth > most:
                    best, most = (y, x), worth
    return best
