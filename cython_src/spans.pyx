"""The part of a picture that is worth working on."""
from libc.stdint cimport uint8_t
from simd cimport clamp

import numpy as np

cdef enum:
    STEP = 16  # columns, so that the loops over a span fill whole vectors


cdef class Spans:
    """For each pair of rows, one run of columns that holds all the boxes."""

    def __init__(self, int rows, int columns):
        self.ends, self.columns = np.zeros((rows // 2, 2), np.intc), columns

    def enclose(self, list boxes):
        """Hold these and no others. Return the number of pixels."""
        cdef double left, top, right, bottom
        cdef int pair, start, end, pairs = self.ends.shape[0], pixels = 0
        for pair in range(pairs):
            self.ends[pair, 0] = self.ends[pair, 1] = 0
        for left, top, right, bottom in boxes:
            start = <int>clamp(left, 0, self.columns) // STEP * STEP
            end = min((<int>clamp(right, 0, self.columns) + STEP - 1) // STEP * STEP, self.columns)
            if start < end and left < self.columns:
                for pair in range(<int>clamp(top / 2, 0, pairs), <int>clamp(bottom / 2 + 1, 0, pairs)):
                    self.ends[pair, 0] = min(self.ends[pair, 0], start) if self.ends[pair, 1] else start
                    self.ends[pair, 1] = max(self.ends[pair, 1], end)
        for pair in range(pairs):
            pixels += 2 * (self.ends[pair, 1] - self.ends[pair, 0])
        return pixels

    def total(self, const uint8_t[:, ::1] plane):
        """About the sum of what it holds of a plane, from one row in four."""
        cdef Py_ssize_t pair, x
        cdef int found = 0
        for pair in range(0, self.ends.shape[0], 2):
            for x in range(self.ends[pair, 0], self.ends[pair, 1]):
                found += plane[2 * pair, x]
        return 4 * found
