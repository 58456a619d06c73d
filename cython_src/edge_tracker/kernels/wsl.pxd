from grid cimport CELLS


cdef class Wsl:
    cdef float[CELLS] wandering, stable, weight, mean, variance, previous, u, v, trust
