"""Doubt about a young background, which holds whoever was in the first frame."""
from libc.math cimport fabsf
from libc.stdint cimport uint8_t
from simd cimport const_floats, const_octets, f32, octets, ramp, wide


cdef wide fade_pixels(
    const_octets luma, const_floats mean, const_floats typical, octets foreground, Py_ssize_t count,
) noexcept nogil:
    cdef Py_ssize_t i
    cdef float odd
    for i in range(count):  # vectorised
        odd = fabsf(mean[i] - typical[i]) - f32(1.2) * fabsf(luma[i] - typical[i])
        foreground[i] = <uint8_t><int>(foreground[i] * (1 - f32(0.8) * ramp(odd, 0, 20)))


def fade(
    const uint8_t[:, ::1] luma, const float[:, ::1] mean, const float[:, ::1] typical, uint8_t[:, ::1] foreground
):
    """Weaken foreground where the frame looks more like the `typical` surroundings than the background does."""
    with nogil:
        fade_pixels(&luma[0, 0], &mean[0, 0], &typical[0, 0], &foreground[0, 0], luma.shape[0] * luma.shape[1])
