from edge_tracker.kernels.picture cimport Picture
from grid cimport WINDOW, Warp


cdef class Patch:
    cdef readonly int columns, rows
    cdef float[WINDOW] foreground, luma, u, v, seen, free, front
    cdef void read(self, Picture picture, Warp warp) noexcept nogil
