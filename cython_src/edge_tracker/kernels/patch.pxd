from libc.stdint cimport uint8_t, uint32_t

cdef enum:
    COLUMNS = 16
    ROWS = 32
    CELLS = COLUMNS * ROWS
    REACH = 8  # the widest margin round a patch, in cells
    WINDOW = (COLUMNS + 2 * REACH) * (ROWS + 2 * REACH)
    LEVELS = 3

# Takes a cell's column and row to (a * column + b * row + x, c * column + d * row + y).
cdef struct Warp:
    float a, b, x, c, d, y


cdef class Pose:
    cdef readonly const float[:, :, ::1] planes
    cdef const float* shape
    cdef const float* solid
    cdef const float* halo
    cdef readonly float area, cell_width, cell_height, width, height, lift, squareness


cdef class Body:
    cdef public double x, y, height, stretch, angle, shear, rank
    cdef public Pose pose
    cdef const float* grey  # its appearance, or NULL
    cdef object grey_owner
    cdef Warp warp(self) noexcept nogil


cdef class Picture:
    cdef uint32_t[:, :, ::1] levels
    cdef public const uint8_t[:, ::1] seen
    cdef int ready
    cdef void build(self, int level) noexcept nogil


cdef class Patch:
    cdef readonly int columns, rows
    cdef float[WINDOW] foreground, luma, u, v, seen, free, front
    cdef void read(self, Picture picture, Warp warp) noexcept nogil
