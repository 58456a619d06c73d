"""Where the picture has changed in a way that light does not explain, in blocks of a half-size picture."""
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset
from simd cimport WIDEST, clamp, const_floats, const_octets, f32, floats, lesser, wide

cdef enum:
    SIDE = 4
    LEVELS = 64
    PLAINLY = 3
    WELL_LIT = 120

cdef struct Sums:
    int[WIDEST] seen, known, seen_squared, known_squared, product

BLOCK = 2 * SIDE


cdef wide add_row(const_octets seen, const_octets known, Sums* sums, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t x
    cdef int a, b
    for x in range(count):  # vectorised
        a, b = seen[x], known[x]
        sums.seen[x] += a
        sums.known[x] += b
        sums.seen_squared[x] += a * a
        sums.known_squared[x] += b * b
        sums.product[x] += a * b


cdef inline float mean(const int* sums, Py_ssize_t x) noexcept nogil:
    return (sums[SIDE * x] + sums[SIDE * x + 1] + sums[SIDE * x + 2] + sums[SIDE * x + 3]) * f32(1.0 / (SIDE * SIDE))


cdef wide compare_row(
    const Sums* sums, floats residual, floats allowance, float floor, float shake, Py_ssize_t count
) noexcept nogil:
    """What is left of each block's change after an offset or a gain, and how much of that means nothing."""
    cdef Py_ssize_t x
    cdef float seen, known, seen_variance, known_variance, covariance, gain, light
    for x in range(count):
        seen, known = mean(sums.seen, x), mean(sums.known, x)
        seen_variance = mean(sums.seen_squared, x) - seen * seen
        known_variance = mean(sums.known_squared, x) - known * known
        covariance, gain = mean(sums.product, x) - seen * known, (seen + 4) / (known + 4)
        residual[x] = seen_variance + lesser(
            known_variance - 2 * covariance, gain * (gain * known_variance - 2 * covariance)
        )
        light = clamp(seen * f32(1.0 / WELL_LIT), 0.3, 1)
        allowance[x] = floor * light * light + shake * seen_variance


cdef float median(const_floats values, Py_ssize_t count) noexcept nogil:
    """To a quarter, and without the blocks that are clipped or blank, which show no noise."""
    cdef int[LEVELS] counts
    cdef int level = 0, left = 0
    cdef Py_ssize_t i
    memset(counts, 0, sizeof(counts))
    for i in range(count):
        if values[i] > f32(0.01):
            counts[<int>lesser(4 * values[i], LEVELS - 1)] += 1
            left += 1
    left = left // 2 if 4 * left > count else 0
    while left > counts[level]:
        left -= counts[level]
        level += 1
    return (level + f32(0.5)) / 4


def compare(
    const uint8_t[:, ::1] luma, uint8_t[:, ::1] reference, float[:, :, ::1] scratch, uint8_t[:, ::1] stirred,
    float floor, float noises, float shake,
):
    """Write 1 for each block that differs from `reference`, or 2 if plainly, and copy it there.

    Return how many there are. A block's variance of change must pass `floor`, or less in the dark, plus `noises`
    times the median, plus `shake` times its own.
    """
    cdef Sums sums
    cdef Py_ssize_t rows = stirred.shape[0], columns = stirred.shape[1], row, x, y
    cdef float least, limit
    cdef int found = 0
    with nogil:
        for row in range(rows):
            for x in range(SIDE * columns):
                sums.seen[x] = sums.known[x] = sums.seen_squared[x] = sums.known_squared[x] = sums.product[x] = 0
            for y in range(SIDE * row, SIDE * (row + 1)):
                add_row(&luma[y, 0], &reference[y, 0], &sums, SIDE * columns)
            compare_row(&sums, &scratch[0, row, 0], &scratch[1, row, 0], floor, shake, columns)
        least = noises * median(&scratch[0, 0, 0], rows * columns)
        for row in range(rows):
            for x in range(columns):
                limit = least + scratch[1, row, x]
                stirred[row, x] = (scratch[0, row, x] > limit) + (scratch[0, row, x] > PLAINLY * limit)
                if stirred[row, x]:
                    found += 1
                    for y in range(SIDE * row, SIDE * (row + 1)):
                        memcpy(&reference[y, SIDE * x], &luma[y, SIDE * x], SIDE)
    return found
