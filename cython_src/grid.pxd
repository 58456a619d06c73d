# The grid of cells in which every layer works, and the affine warps that lay it on the picture.
from libc.math cimport fabsf
from simd cimport clamp, f32

cdef enum:
    COLUMNS = 16
    ROWS = 32
    CELLS = COLUMNS * ROWS
    REACH = 8  # the widest margin round a patch, in cells
    WINDOW = (COLUMNS + 2 * REACH) * (ROWS + 2 * REACH)

# Takes a cell's column and row to (a * column + b * row + x, c * column + d * row + y).
cdef struct Warp:
    float a, b, x, c, d, y


cdef inline Warp moved(Warp w, float columns, float rows) noexcept nogil:
    return Warp(w.a, w.b, w.x + w.a * columns + w.b * rows, w.c, w.d, w.y + w.c * columns + w.d * rows)


cdef inline Warp inverse(Warp w) noexcept nogil:
    cdef float k = 1 / (w.a * w.d - w.b * w.c)
    return moved(Warp(k * w.d, -k * w.b, 0, -k * w.c, k * w.a, 0), -w.x, -w.y)


cdef inline Warp chained(Warp second, Warp first) noexcept nogil:
    cdef Warp origin = moved(second, first.x, first.y)
    return Warp(
        second.a * first.a + second.b * first.c, second.a * first.b + second.b * first.d, origin.x,
        second.c * first.a + second.d * first.c, second.c * first.b + second.d * first.d, origin.y,
    )


cdef inline (float, float, float, float) bounds(Warp w, int columns, int rows) noexcept nogil:
    cdef Warp centre = moved(w, (columns - 1) / 2.0, (rows - 1) / 2.0)
    cdef float across = (fabsf(w.a) * columns + fabsf(w.b) * rows) / 2
    cdef float down = (fabsf(w.c) * columns + fabsf(w.d) * rows) / 2
    return centre.x - across, centre.y - down, centre.x + across, centre.y + down


cdef inline int cell_at(float column, float row) noexcept nogil:
    """The nearest cell. Beyond the grid that is its rim, where every pose is empty."""
    return <int>clamp(row + f32(0.5), 0, ROWS - 1) * COLUMNS + <int>clamp(column + f32(0.5), 0, COLUMNS - 1)
