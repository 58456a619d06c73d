"""From a BGR image of any size to small full-range YUV 4:2:0 planes, in one pass over the pixels that matter."""
from edge_tracker.kernels.spans cimport Spans, span
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy
from simd cimport WIDEST, const_octets, const_words, octets, wide, words

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* address, int writing, int locality) noexcept nogil

cdef enum:
    SOURCE_BYTES = 3 * 8192 + 4
    CACHE_LINE = 64


cdef inline void fetch(const uint8_t* row, Py_ssize_t length) noexcept nogil:
    """The image comes from main memory, so the next row is sent for while this one is worked on."""
    cdef Py_ssize_t line
    for line in range(length // CACHE_LINE + 1):
        prefetch(row + line * CACHE_LINE, 0, 2)


cdef wide average(const_octets first, const_octets second, octets out, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):  # vectorised
        out[i] = (first[i] + second[i] + 1) >> 1


cdef wide luma_row(const_octets source, const int* offsets, words pixels, octets luma, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint32_t outer
    for x in range(count):
        memcpy(pixels + x, source + offsets[x], 4)
    for x in range(count):  # vectorised
        # One product weighs blue and red together; their sum lands in the upper half.
        outer = (pixels[x] & <uint32_t>0x00FF00FF) * <uint32_t>(29 << 16 | 77)
        luma[x] = ((outer >> 16) + 150 * (pixels[x] >> 8 & 255)) >> 8


cdef wide chroma_row(const_words upper, const_words lower, octets u, octets v, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint32_t mask = 0x00FF00FF, outer
    cdef int blue, green, red
    for x in range(count):  # vectorised
        outer = (upper[2 * x] & mask) + (upper[2 * x + 1] & mask) + (lower[2 * x] & mask) + (lower[2 * x + 1] & mask)
        blue, red = outer & 0xFFFF, outer >> 16
        green = (
            (upper[2 * x] & 0xFF00) + (upper[2 * x + 1] & 0xFF00)
            + (lower[2 * x] & 0xFF00) + (lower[2 * x + 1] & 0xFF00)
        ) >> 8
        u[x] = (128 * blue - 85 * green - 43 * red + (257 << 9) - 1) >> 10
        v[x] = (128 * red - 107 * green - 21 * blue + (257 << 9) - 1) >> 10


cdef inline (Py_ssize_t, bint) source_of(Py_ssize_t index, Py_ssize_t count, Py_ssize_t source) noexcept nogil:
    """The source pixel for an output pixel, and whether to average it with the next, which lessens noise."""
    cdef Py_ssize_t halves = (2 * index + 1) * source * 2 // count - 1 >> 1
    if 2 * source >= 3 * count:
        return halves >> 1, True
    return halves >> 1, halves & 1


cdef inline (Py_ssize_t, Py_ssize_t) with_rim(
    Spans spans, Py_ssize_t y, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    """A row's span, with the neighbours that gradients in any span will read."""
    cdef Py_ssize_t near, left, right, start = columns, end = 0
    for near in range(max(y - 2, 0), min(y + 3, rows)):
        left, right = span(spans, near, columns)
        if left < right:
            start, end = min(start, max(left - 2, 0)), max(end, min(right + 2, columns))
    return start, end


def to_yuv(
    const uint8_t[:, :, ::1] image, uint8_t[:, ::1] luma, uint8_t[:, ::1] u, uint8_t[:, ::1] v, Spans within=None
):
    """The planes are no larger than `image`, which is at most 8192 wide."""
    cdef int[WIDEST] offsets, sources
    cdef uint32_t[2][WIDEST] pixels
    cdef uint8_t[2 * SOURCE_BYTES] row  # a source row, and then its pixels averaged in pairs
    cdef Py_ssize_t rows = luma.shape[0], columns = luma.shape[1], x, y, source, start, end, first, length
    cdef const uint8_t* upcoming
    cdef bint paired
    with nogil:
        for x in range(columns):
            sources[x], paired = source_of(x, columns, image.shape[1])
            offsets[x] = 3 * sources[x] + paired * SOURCE_BYTES
        for y in range(rows):
            start, end = with_rim(within, y, rows, columns)
            if start >= end:
                continue
            first = sources[start]
            length = 3 * (min(sources[end - 1] + 2, image.shape[1]) - first)
            source, paired = source_of(y, rows, image.shape[0])
            average(&image[source, first, 0], &image[source + paired, first, 0], row + 3 * first, length)
            source = source_of(min(y + 1, rows - 1), rows, image.shape[0])[0]
            upcoming = &image[source, first, 0]
            fetch(upcoming, length)
            average(row + 3 * first, row + 3 * first + 3, row + SOURCE_BYTES + 3 * first, length - 3)
            luma_row(row, offsets + start, pixels[y % 2], &luma[y, start], end - start)
            if paired:
                fetch(upcoming + image.strides[0], length)
            if y % 2:
                chroma_row(pixels[0], pixels[1], &u[y // 2, start // 2], &v[y // 2, start // 2], (end - start) // 2)
