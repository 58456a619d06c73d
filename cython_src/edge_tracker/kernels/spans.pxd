cdef class Spans:
    cdef int[:, ::1] ends
    cdef int columns


cdef inline (Py_ssize_t, Py_ssize_t) span(Spans spans, Py_ssize_t row, Py_ssize_t columns) noexcept nogil:
    """The first column of a row to work on, and the one after the last. With no `spans`, that is the whole row."""
    if spans is None:
        return 0, columns
    return spans.ends[row >> 1, 0], spans.ends[row >> 1, 1]
