from libc.stdint cimport uint8_t, uint32_t


cdef class Picture:
    cdef uint32_t[:, :, ::1] levels
    cdef public const uint8_t[:, ::1] seen
    cdef int ready
    cdef void build(self, int level) noexcept nogil
