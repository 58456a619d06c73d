"""The fitted plane of heights, which is read several times for each layer in each frame."""
from libc.math cimport sqrt

import math


cdef class HeightPlane:
    """Height over the foot position, about `middle`. All lengths but `unit`, which is in pixels, are shares of it."""

    cdef double unit, x, foot, spread
    cdef double[3] plane
    cdef double[6] covariance

    def __init__(self, double unit, (double, double) middle, plane=(0, 0, 0), covariance=(0,) * 6, double spread=0):
        self.unit, self.x, self.foot, self.spread = unit, middle[0], middle[1], spread
        self.plane, self.covariance = plane, covariance

    def at(self, double x, double foot):
        """The height in pixels of a person standing here, and the standard deviation of its logarithm."""
        cdef double u = x / self.unit - self.x, v = foot / self.unit - self.foot, variance
        cdef double height = self.plane[0] + self.plane[1] * u + self.plane[2] * v
        cdef const double* c = self.covariance
        if height < 0.02:
            return 0.02 * self.unit, math.inf
        variance = c[0] + c[3] * u * u + c[5] * v * v + 2 * (c[1] * u + c[2] * v + c[4] * u * v)
        return height * self.unit, sqrt(self.spread * self.spread + 3 * variance / (height * height))
