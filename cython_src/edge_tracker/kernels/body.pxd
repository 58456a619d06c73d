from grid cimport Warp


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
