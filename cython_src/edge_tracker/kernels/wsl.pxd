from edge_tracker.kernels.patch cimport CELLS


cdef class Wsl:
    cdef float[CELLS] wandering, stable, weight, mean, variance, previous, u, v, trust
