"""Boxes on a coarse grid. A cell is in a box if its centre is, once the box has grown by `margin`."""
from libc.stdint cimport uint8_t
from simd cimport clamp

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
