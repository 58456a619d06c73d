"""Doubt about a background that holds people: whoever was in the first frame, and whoever is known to be in it."""
from edge_tracker.kernels.spans cimport Spans, span
from libc.math cimport fabsf
from libc.stdint cimport uint8_t
from simd cimport bits_of, const_floats, const_octets, f32, octets, ramp, wide

COLOUR_BINS = 1024

cdef enum:
    STRETCH = 64  # pixels that are skipped together if none is foreground


cdef wide fade_pixels(
    const_octets luma, const_floats mean, const_floats typical, octets foreground, Py_ssize_t count,
) noexcept nogil:
    cdef Py_ssize_t i
    cdef float odd
    for i in range(count):  # vectorised
        odd = fabsf(mean[i] - typical[i]) - f32(1.2) * fabsf(luma[i] - typical[i])
        foreground[i] = <uint8_t><int>(foreground[i] * (1 - f32(0.8) * ramp(odd, 0, 20)))


def fade(
    const uint8_t[:, ::1] luma, const float[:, ::1] mean, const float[:, ::1] typical, uint8_t[:, ::1] foreground,
    Spans within=None,
):
    """Weaken foreground where the frame looks more like the `typical` surroundings than the background does."""
    cdef Py_ssize_t x, y, end, count
    with nogil:
        for y in range(luma.shape[0]):
            x, end = span(within, y, luma.shape[1])
            while x < end:
                count = min(end - x, <Py_ssize_t>STRETCH)
                if bits_of(&foreground[y, x], count):
                    fade_pixels(&luma[y, x], &mean[y, x], &typical[y, x], &foreground[y, x], count)
                x += count


cdef inline int colour_bin(int luma, int u, int v) noexcept nogil:
    return (luma >> 4) * 64 + (min(max(u - 104, 0), 47) // 6) * 8 + min(max(v - 104, 0), 47) // 6


def colour_bins(const uint8_t[:, ::1] luma, const uint8_t[:, ::1] u, const uint8_t[:, ::1] v, int[:, ::1] out):
    """Write the bin, below COLOUR_BINS, of each half-size pixel."""
    cdef Py_ssize_t x, y
    with nogil:
        for y in range(u.shape[0]):
            for x in range(u.shape[1]):
                out[y, x] = colour_bin(luma[2 * y, 2 * x], u[y, x], v[y, x])


def presume(
    const uint8_t[:, ::1] luma, const uint8_t[:, ::1] u, const uint8_t[:, ::1] v, const uint8_t[:, ::1] presumed,
    const uint8_t[::1] palette, uint8_t[:, ::1] foreground, Spans within=None,
):
    """Where the background shows a person, a pixel like it is foreground, and one unlike it goes by its colour.

    `presumed` is half the size. `palette` has the chance, for each colour bin, that it is a person's.
    """
    cdef Py_ssize_t x, y, row, column, start, end
    cdef int changed, theirs
    with nogil:
        for y in range(presumed.shape[0]):
            start, end = span(within, 2 * y, luma.shape[1])
            for x in range(start // 2, end // 2):
                if not presumed[y, x]:
                    continue
                for row in range(2 * y, 2 * y + 2):
                    for column in range(2 * x, 2 * x + 2):
                        changed = foreground[row, column]
                        if not changed:
                            foreground[row, column] = presumed[y, x]
                            continue
                        theirs = palette[colour_bin(luma[row, column], u[y, x], v[y, x])]
                        foreground[row, column] += presumed[y, x] * (255 - 2 * changed + theirs * changed // 255) // 255


def reveal(
    const uint8_t[:, ::1] luma, const uint8_t[:, ::1] u, const uint8_t[:, ::1] v, const uint8_t[:, ::1] cover,
    uint8_t[:, ::1] presumed, float[:, ::1] mean, float[:, :, ::1] chroma_model,
):
    """Learn the frame at once where a presumed figure is no longer under `cover`. Return how many cells are left."""
    cdef Py_ssize_t x, y, i
    cdef int left = 0
    with nogil:
        for y in range(presumed.shape[0]):
            for x in range(presumed.shape[1]):
                if not presumed[y, x]:
                    continue
                if cover[y, x]:
                    left += 1
                    continue
                presumed[y, x] = 0
                chroma_model[0, y, x], chroma_model[1, y, x] = u[y, x] - 128, v[y, x] - 128
                for i in range(4):
                    mean[2 * y + i // 2, 2 * x + i % 2] = luma[2 * y + i // 2, 2 * x + i % 2]
    return left
