"""The per-pixel Gaussian background in YUV, and its foreground probability map.

`luma_model` holds the planes mean, variance, held value and seconds still. `chroma_model` holds, at half the
size, mean U, mean V (both about zero) and their variance. All sizes are even, and at most WIDEST across.
"""
from edge_tracker.kernels.spans cimport Spans, span
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset
from simd cimport WIDEST, bits_of, clamp, const_floats, const_octets, f32, floats, greater, lesser, octets, ramp, wide

cdef enum:
    RUN = 16  # pixels that are tested together before the full model is run on them
    STRETCH = 64  # pixels that learn together
    FAINT = 64  # foreground below this is noise or shade


cdef inline float squared(float a, float b) noexcept nogil:
    return a * a + b * b


cdef inline float luma_noise(float variance, float expected) noexcept nogil:
    """The learned variance, above a floor that rises for bright pixels, which flicker more."""
    return variance + lesser(f32(1.2) + f32(0.04) * expected, 4.5) + f32(0.0004) * expected * expected


cdef wide chroma_row(
    const_octets luma, const_floats mean, const_octets u, const_octets v,
    const_floats mean_u, const_floats mean_v, const_floats variance, floats distance, Py_ssize_t count,
) noexcept nogil:
    """Write each pixel's squared distance in colour, allowing that shade weakens colour as it does grey."""
    cdef Py_ssize_t x
    cdef float light, seen_u, seen_v, plain, shaded, result
    for x in range(count):  # vectorised
        light = clamp((luma[2 * x] + f32(8)) / (mean[2 * x] + f32(8)), 0.4, 1.5)
        seen_u, seen_v = u[x] - f32(128), v[x] - f32(128)
        plain = squared(seen_u - mean_u[x], seen_v - mean_v[x])
        shaded = squared(seen_u - light * mean_u[x], seen_v - light * mean_v[x])
        result = lesser(plain, shaded) / (variance[x] + f32(4.5) + f32(0.002) * squared(mean_u[x], mean_v[x]))
        distance[2 * x] = result
        distance[2 * x + 1] = result


cdef wide suspect_row(
    const_octets luma, const_floats mean, const_floats variance, const_floats colour, octets suspect, Py_ssize_t count
) noexcept nogil:
    """Flag the pixels that are further from the background than noise takes them."""
    cdef Py_ssize_t x
    cdef float expected, error
    for x in range(count):  # vectorised
        expected = lesser(mean[x], 255)
        error = luma[x] - expected
        suspect[x] = error * error > (10 - colour[x]) * luma_noise(variance[x], expected)


cdef wide probability_run(
    const_octets luma, const_octets luma_above, const_octets luma_below,
    const_floats mean, const_floats mean_above, const_floats mean_below,
    const_floats variance, const_floats colour, float black, octets out, Py_ssize_t start, Py_ssize_t end,
) noexcept nogil:
    cdef Py_ssize_t x
    cdef float expected, error, across, down, precision, light, texture, changed, solid
    for x in range(start, end):  # vectorised
        expected = lesser(mean[x], 255)
        error = luma[x] - expected
        across, down = mean[x + 1] - mean[x - 1], mean_below[x] - mean_above[x]
        # Pixels on an edge change with the least shake.
        precision = 1 / (luma_noise(variance[x], expected) + f32(0.02) * squared(across, down))
        changed = ramp(error * error * precision + colour[x], 4, 16)  # the posterior's sigmoid, as a ramp
        # Light and shade scale a surface and its texture alike. What they cannot explain is solid.
        light = (greater(luma[x] - black, 0) + 8) / (greater(expected - black, 0) + 8)
        texture = precision * squared(
            (luma[x + 1] - luma[x - 1]) - light * across, (luma_below[x] - luma_above[x]) - light * down
        )
        solid = ramp(light, 0.6, 0.4) + ramp(light, 1.35, 1.8) + ramp(texture, 4, 22) + ramp(colour[x], 4, 14)
        out[x] = <uint8_t><int>(255 * changed * (f32(0.18) + f32(0.82) * lesser(solid, 1)))


def probability(
    const uint8_t[:, ::1] luma, const uint8_t[:, ::1] u, const uint8_t[:, ::1] v,
    const float[:, :, ::1] luma_model, const float[:, :, ::1] chroma_model, uint8_t[:, ::1] out,
    float black=0, Spans within=None,
):
    """Write the chance, from 0 to 255, that each pixel is foreground. A run with no suspect pixel is left at 0.

    `black` is the grey that no light at all would give.
    """
    cdef Py_ssize_t rows = luma.shape[0], columns = luma.shape[1], y, half, above, below
    cdef Py_ssize_t run, runs, start, left, right
    cdef float[WIDEST] colour
    cdef uint64_t[(WIDEST + RUN) >> 3] suspect
    with nogil:
        memset(suspect, 0, sizeof(suspect))
        for y in range(rows):
            left, right = span(within, y, columns)
            if left == right:
                continue
            half, above, below = y // 2, max(y - 1, 0), min(y + 1, rows - 1)
            if y % 2 == 0:
                chroma_row(
                    &luma[y, left], &luma_model[0, y, left], &u[half, left // 2], &v[half, left // 2],
                    &chroma_model[0, half, left // 2], &chroma_model[1, half, left // 2],
                    &chroma_model[2, half, left // 2], colour + left, (right - left) // 2,
                )
            suspect_row(
                &luma[y, left], &luma_model[0, y, left], &luma_model[1, y, left], colour + left,
                <uint8_t*>suspect + left, right - left,
            )
            memset(&out[y, left], 0, right - left)
            run, runs = left // RUN, (right + RUN - 1) // RUN
            while run < runs:
                start = run
                while run < runs and suspect[2 * run] | suspect[2 * run + 1]:
                    run += 1
                if start < run:
                    probability_run(
                        &luma[y, 0], &luma[above, 0], &luma[below, 0],
                        &luma_model[0, y, 0], &luma_model[0, above, 0], &luma_model[0, below, 0],
                        &luma_model[1, y, 0], colour, black, &out[y, 0],
                        max(1, left, min(start * RUN, columns - 1 - RUN)),
                        min(run * RUN + (start == 0), right, columns - 1),
                    )
                run += 1
            out[y, 0], out[y, columns - 1] = out[y, 1], out[y, columns - 2]


cdef struct Rates:
    float seconds, mean, variance, patience, most_variance


cdef inline float positive(float value) noexcept nogil:
    """1 or 0, without the branch that would keep these loops scalar."""
    return ramp(value, 0, 0.01)


cdef inline float spread(float variance, float error, float rate, float eagerness, float most) noexcept nogil:
    """Step towards the upper quartile of the squared error. Unlike a mean, it is not swollen by a passer-by."""
    return clamp(variance * (1 + (positive(error - variance) * (3 * eagerness + 1) - 1) * rate), 0.5, most)


cdef wide learn_luma_row(
    const_octets luma, const_octets foreground, const_floats open_, floats mean, floats variance,
    floats held, floats still, floats step, Rates rates, Py_ssize_t count,
) noexcept nogil:
    cdef Py_ssize_t x
    cdef float seen, error, drift, strayed, steady, waited, calm, rate, returned, eagerness
    for x in range(count):  # vectorised
        seen = luma[x]
        error, drift, strayed = seen - mean[x], seen - held[x], held[x] - mean[x]
        steady = positive(8 * lesser(variance[x], 30) + 40 - drift * drift)
        waited = steady * (still[x] + rates.seconds)
        held[x] = seen - steady * drift
        still[x] = waited
        calm = ramp(foreground[x], 100, 0)
        rate = open_[x] * greater(rates.mean * calm, positive(waited - rates.patience) * ramp(calm, 0.8, 0.7))
        step[x] = rate
        mean[x] += rate * error
        # Leaves stray and come back again and again, a slow walker only once.
        returned = (1 - steady) * positive(strayed * strayed - 4 * greater(error * error, variance[x]))
        eagerness = greater(f32(0.15) * ramp(waited, 0.3, 0.2), calm) + returned
        error = error * error + returned * strayed * strayed
        variance[x] = spread(variance[x], error, open_[x] * rates.variance, eagerness, rates.most_variance)


cdef wide learn_chroma_row(
    const_octets u, const_octets v, const_floats step, const_floats open_,
    floats mean_u, floats mean_v, floats variance, Rates rates, Py_ssize_t count,
) noexcept nogil:
    cdef Py_ssize_t x
    cdef float error_u, error_v, eagerness, rate
    for x in range(count):  # vectorised
        error_u, error_v = u[x] - f32(128) - mean_u[x], v[x] - f32(128) - mean_v[x]
        mean_u[x] += step[2 * x] * error_u
        mean_v[x] += step[2 * x] * error_v
        eagerness = greater(0.15, positive(step[2 * x]))
        rate = open_[2 * x] * rates.variance
        variance[x] = spread(variance[x], squared(error_u, error_v), rate, eagerness, rates.most_variance)


cdef wide open_row(const_octets cover, floats open_, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t x
    cdef float share
    for x in range(count):  # vectorised
        share = f32(0) if cover[x] else f32(1)
        open_[2 * x] = share
        open_[2 * x + 1] = share


def learn(
    const uint8_t[:, ::1] luma, const uint8_t[:, ::1] u, const uint8_t[:, ::1] v,
    const uint8_t[:, ::1] foreground, const uint8_t[:, ::1] cover,
    float[:, :, ::1] luma_model, float[:, :, ::1] chroma_model,
    float seconds, float mean_rate, float variance_rate, float patience, Py_ssize_t turn, int turns, int rests,
    float most_variance=4000,
):
    """Advance the model by `seconds` wherever `cover` (half size) is 0, in one of every `turns` pairs of rows.

    Foreground that has kept still for `patience` seconds becomes background at once. A stretch with no foreground
    is visited once in `rests` of its turns, for a step that many times as long.
    """
    cdef Py_ssize_t columns = luma.shape[1], y, half, x, count, stretch
    cdef Rates busy = Rates(seconds, mean_rate, variance_rate, patience, most_variance), rates
    cdef Rates quiet = Rates(
        seconds * rests, lesser(mean_rate * rests, 1), lesser(variance_rate * rests, 0.5), patience, most_variance
    )
    cdef float[STRETCH] open_, step
    with nogil:
        for half in range(luma.shape[0] // 2):
            if half % turns != turn % turns:
                continue
            for stretch in range((columns + STRETCH - 1) // STRETCH):
                x = stretch * STRETCH
                count, rates = min(<Py_ssize_t>STRETCH, columns - x), busy
                if bits_of(&foreground[2 * half, x], count) < FAINT:
                    if (half // turns + turn // turns) % rests:
                        continue
                    rates = quiet
                open_row(&cover[half, x // 2], open_, count // 2)
                for y in range(2 * half + 1, 2 * half - 1, -1):
                    learn_luma_row(
                        &luma[y, x], &foreground[y, x], open_, &luma_model[0, y, x], &luma_model[1, y, x],
                        &luma_model[2, y, x], &luma_model[3, y, x], step, rates, count,
                    )
                learn_chroma_row(
                    &u[half, x // 2], &v[half, x // 2], step, open_, &chroma_model[0, half, x // 2],
                    &chroma_model[1, half, x // 2], &chroma_model[2, half, x // 2], rates, count // 2,
                )
