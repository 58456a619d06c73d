"""A silhouette, and its place in the picture."""
from grid cimport CELLS, COLUMNS, ROWS, Warp, bounds, cell_at, chained, inverse, moved
from libc.math cimport cos, fabs, sin, sqrt
from libc.stdint cimport uint8_t
from simd cimport clamp, const_floats, octets, total, wide

import numpy as np

GRID = ROWS, COLUMNS


cdef class Pose:
    """`planes` are the silhouette, what it hides, its halo, and then any regions for `Patch.measure`.

    `box` is its width, its height and how far it is lifted. All lengths are in body heights.
    """

    def __init__(self, const float[:, :, ::1] planes, (float, float) cell, (float, float, float) box, float squareness):
        self.planes, self.shape, self.solid, self.halo = planes, &planes[0, 0, 0], &planes[1, 0, 0], &planes[2, 0, 0]
        self.cell_width, self.cell_height = cell
        self.width, self.height, self.lift = box
        self.squareness = squareness
        self.area = total(self.shape, CELLS)


cdef class Body:
    """A pose placed in the picture by an affine warp. A body gives way to those of its own `rank` or higher."""

    def __init__(self, Pose pose, double x, double y, double height, double stretch=1, double angle=0, double shear=0):
        self.pose, self.x, self.y, self.height = pose, x, y, height
        self.stretch, self.angle, self.shear = stretch, angle, shear

    def copy(self):
        cdef Body twin = Body.__new__(Body)
        twin.pose, twin.x, twin.y, twin.height = self.pose, self.x, self.y, self.height
        twin.stretch, twin.angle, twin.shear, twin.rank = self.stretch, self.angle, self.shear, self.rank
        return twin

    cdef Warp warp(self) noexcept nogil:
        cdef double across = self.height * self.stretch * self.pose.cell_width
        cdef double down = self.height * self.pose.cell_height, cosine = cos(self.angle), sine = sin(self.angle)
        cdef Warp warp = Warp(
            cosine * across, (cosine * self.shear - sine) * down, self.x,
            sine * across, (sine * self.shear + cosine) * down, self.y,
        )
        return moved(warp, (1 - COLUMNS) / 2.0, (1 - ROWS) / 2.0)

    def bounds(self):
        """Left, top, right and bottom of the silhouette."""
        cdef double length = self.height * self.pose.height, width = self.height * self.stretch * self.pose.width
        cdef double cosine = fabs(cos(self.angle)), sine = fabs(sin(self.angle))
        cdef double across = reach(width * cosine, length * sine, self.pose.squareness)
        cdef double down = reach(width * sine, length * cosine, self.pose.squareness)
        cdef double y = self.y - self.height * self.pose.lift
        return self.x - across, y - down, self.x + across, y + down

    def matrix(self):
        """The 2x3 matrix from a cell's column and row to pixel indices."""
        cdef Warp warp = self.warp()
        return np.array([[warp.a, warp.b, warp.x - 0.5], [warp.c, warp.d, warp.y - 0.5]])

    def paint(self, uint8_t[:, ::1] cover, bint halo=True):
        """Raise `cover`, which is half the picture's size, to this body's halo or to its silhouette."""
        cdef const float* plane = self.pose.halo if halo else self.pose.shape
        cdef Warp warp = self.warp(), back
        cdef float left, top, right, bottom
        cdef int y, first, count
        with nogil:
            left, top, right, bottom = bounds(warp, COLUMNS, ROWS)
            back = chained(inverse(warp), Warp(2, 0, 1, 0, 2, 1))
            first = <int>clamp(left / 2, 0, cover.shape[1])
            count = <int>clamp(right / 2 + 1, 0, cover.shape[1]) - first
            if count > 0:
                for y in range(<int>clamp(top / 2, 0, cover.shape[0]), <int>clamp(bottom / 2 + 1, 0, cover.shape[0])):
                    paint_row(plane, moved(back, first, y), &cover[y, first], count)


cdef inline double reach(double a, double b, double squareness) noexcept nogil:
    """Half the extent of a shape between an ellipse and a rectangle, from the extents of its two axes."""
    return (squareness * (a + b) + (1 - squareness) * sqrt(a * a + b * b)) / 2


cdef wide paint_row(const_floats plane, Warp back, octets cover, int count) noexcept nogil:
    cdef int x
    cdef uint8_t value
    for x in range(count):
        value = <uint8_t><int>(255 * plane[cell_at(back.x + back.a * x, back.y + back.c * x)])
        cover[x] = max(cover[x], value)
