"""Spatial coherence: the exact minimiser of Lim and Kriegman's energy, with a neighbour weight of 1."""
from edge_tracker.kernels.spans cimport Spans, span
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from simd cimport const_octets, octets, wide


cdef inline uint8_t fifth(uint16_t value) noexcept nogil:
    return <uint8_t>((<uint32_t>value * 13108) >> 16)


cdef wide smooth_row(
    const_octets row, const_octets above, const_octets below, octets out, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t x, last = count - 1
    for x in range(1, last):  # vectorised
        out[x] = fifth(row[x - 1] + row[x] + row[x + 1] + above[x] + below[x])
    out[0] = fifth(2 * row[0] + row[1] + above[0] + below[0])
    out[last] = fifth(2 * row[last] + row[last - 1] + above[last] + below[last])


def smooth(const uint8_t[:, ::1] source, uint8_t[:, ::1] out, Spans within=None):
    """Write the mean of each pixel and its four neighbours. A pixel stands in for a neighbour that it lacks."""
    cdef Py_ssize_t y, x, end, last = source.shape[0] - 1
    with nogil:
        for y in range(last + 1):
            x, end = span(within, y, out.shape[1])
            if x < end:
                smooth_row(&source[y, x], &source[max(y - 1, 0), x], &source[min(y + 1, last), x], &out[y, x], end - x)
