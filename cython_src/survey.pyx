"""Sparse comparisons of a frame with the background: of the whole view, and of one box."""
from libc.math cimport fabsf, sqrtf
from libc.stdint cimport uint8_t
from libc.string cimport memset
from simd cimport clamp, f32, greater, lesser, total

cdef enum:
    BINS = 256
    GAIN_BINS = 64  # per unit of gain
    STRIPS = 4
    REACH = 8  # edges are steps over this many pixels, which a little shake leaves as they are


cdef (float, int) peak(const int* counts, int reach) noexcept nogil:
    """The centre of the fullest window of a histogram, and how much it holds."""
    cdef int i, best = reach, most = -1, held = 0
    cdef float moment = 0
    for i in range(2 * reach):
        held += counts[i]
    for i in range(reach, BINS - reach):
        held += counts[i + reach]
        if held > most:
            best, most = i, held
        held -= counts[i - reach]
    for i in range(best - reach, best + reach + 1):
        moment += i * counts[i]
    return (moment / most if most else -1), most


cdef inline int bin_of(float value) noexcept nogil:
    return <int>clamp(value + f32(0.5), 0, BINS - 1)


cdef inline float clear_step(float twice) noexcept nogil:
    """Without what noise could give, and clipped so that a few strong edges do not speak for the whole view."""
    return clamp(twice / 2 - clamp(twice / 2, -8, 8), -24, 24)


cdef float wide_likeness(const float* energy, const float* known, const float* shared, float blank) noexcept nogil:
    """The correlation of edges in the second best strip, since an open door or a near person spoils one or two.

    A pan leaves level edges where they were, so a strip's worse direction counts. `blank` makes two blank walls alike.
    """
    cdef float best = -1, second = -1, strip
    cdef int index, at
    for index in range(STRIPS):
        strip = 1
        for at in range(2 * index, 2 * index + 2):
            strip = lesser(strip, (shared[at] + blank) / sqrtf((energy[at] + blank) * (known[at] + blank)))
        best, second = greater(best, strip), greater(second, lesser(best, strip))
    return second


cdef float kept_edges(const float* known, const float* shared, float blank) noexcept nogil:
    """The share of the known edges that are still there, in the worse direction. New ones do not count."""
    cdef float worst = 1, all_known, all_shared
    cdef int way, index
    for way in range(2):
        all_known = all_shared = blank
        for index in range(STRIPS):
            all_known += known[2 * index + way]
            all_shared += shared[2 * index + way]
        worst = lesser(worst, all_shared / all_known)
    return worst


def survey_view(
    const uint8_t[:, ::1] luma, const uint8_t[:, ::1] u, const uint8_t[:, ::1] v, const uint8_t[:, ::1] cover,
    const float[:, :, ::1] luma_model, const float[:, :, ::1] chroma_model,
):
    """The fields of `tracking.background.Survey`, in order."""
    cdef int[BINS] gains, shifts_u, shifts_v, levels, inner_levels
    cdef int samples = 0, open_ = 0, usable = 0, jumped = 0, relit = 0, level = BINS, brighter = 0, agreeing
    cdef int darkest = -1, darker = 0
    cdef Py_ssize_t x, y, way, far_x, far_y, at
    cdef float seen, known, edge, known_edge, jump, next_jump, seen_u, seen_v, gain, shift_u, shift_v
    cdef float contrast = 0, colour = 0, known_colour = 0, likeness
    cdef float[2 * STRIPS] energy, known_energy, shared  # per strip: across, then down
    with nogil:
        for at in range(2 * STRIPS):
            energy[at] = known_energy[at] = shared[at] = 0
        memset(gains, 0, sizeof(gains))
        memset(shifts_u, 0, sizeof(shifts_u))
        memset(shifts_v, 0, sizeof(shifts_v))
        memset(inner_levels, 0, sizeof(inner_levels))
        memset(levels, 0, sizeof(levels))
        for y in range(2, luma.shape[0] - REACH, 8):
            for x in range(2 + (y // 8) % 4 * 2, luma.shape[1] - REACH, 8):
                samples += 1
                levels[luma[y, x]] += 1
                if REACH < x < luma.shape[1] - 2 * REACH and y > REACH:  # many pictures have a black rim
                    inner_levels[luma[y, x]] += 1
                if cover[y >> 1, x >> 1]:
                    continue
                open_ += 1
                seen, known = luma[y, x], luma_model[0, y, x]
                if 20 < known < 240 and 4 < seen < 250:
                    usable += 1
                    gains[bin_of(GAIN_BINS * seen / known)] += 1
                seen_u, seen_v = u[y >> 1, x >> 1] - f32(128), v[y >> 1, x >> 1] - f32(128)
                shifts_u[bin_of(128 + 2 * (seen_u - chroma_model[0, y >> 1, x >> 1]))] += 1
                shifts_v[bin_of(128 + 2 * (seen_v - chroma_model[1, y >> 1, x >> 1]))] += 1
                colour += fabsf(seen_u) + fabsf(seen_v)
                known_colour += fabsf(chroma_model[0, y >> 1, x >> 1]) + fabsf(chroma_model[1, y >> 1, x >> 1])
                for way in range(2):
                    far_y, far_x = y + REACH * way, x + REACH * (1 - way)
                    edge = clear_step(luma[far_y, far_x] + luma[far_y - 1, far_x - 1] - seen - luma[y - 1, x - 1])
                    known_edge = clear_step(
                        luma_model[0, far_y, far_x] + luma_model[0, far_y - 1, far_x - 1]
                        - known - luma_model[0, y - 1, x - 1]
                    )
                    at = 2 * (STRIPS * x // luma.shape[1]) + way
                    # People add edges to a blank floor, but only a moved camera takes the known ones away.
                    energy[at] += edge * edge * (1 if known_edge else f32(0.1))
                    contrast += edge * edge
                    known_energy[at] += known_edge * known_edge
                    shared[at] += edge * known_edge
                jump = (seen + 8) / (luma_model[2, y, x] + 8)
                if not f32(0.8) < jump < f32(1.25):
                    jumped += 1
                    next_jump = (luma[y + 3, x + 3] + f32(8)) / (luma_model[2, y + 3, x + 3] + 8)
                    relit += fabsf(next_jump - jump) < f32(0.12) * jump
        while brighter * 50 < samples:
            level -= 1
            brighter += levels[level]
        while darker < 3 and darkest < BINS - 1:
            darkest += 1
            darker += inner_levels[darkest]
        gain, agreeing = peak(gains, 3)
        shift_u, shift_v = peak(shifts_u, 4)[0], peak(shifts_v, 4)[0]
        open_ = max(open_, 1)
        likeness = wide_likeness(energy, known_energy, shared, 0.5 * open_ / STRIPS)
        # Where the edges all lie in one strip, two near people can spoil the other three.
        likeness = greater(likeness, kept_edges(known_energy, shared, 0.5 * open_) - f32(0.3))
    return (
        gain / GAIN_BINS, agreeing / max(usable, 0.1 * samples), shift_u / 2 - 64, shift_v / 2 - 64,
        colour / open_, known_colour / open_, level, darkest,
        sqrtf(contrast / (2 * open_)),
        sqrtf(total(known_energy, 2 * STRIPS) / (2 * open_)), likeness,
        jumped / <float>samples, relit / <float>max(jumped, 1), open_ / <float>samples,
    )


cdef struct Edges:
    float present, absent, upright, level, shared, textured


cdef inline void add_edges(
    Edges* sums, float share, (float, float) seen, (float, float) known, (float, float) rim
) noexcept nogil:
    """The pairs are gradients, across and down: of the frame, of the background and of the foreground map."""
    cdef float edge = seen[0] * seen[0] + seen[1] * seen[1], known_edge = known[0] * known[0] + known[1] * known[1]
    sums.present += fabsf(seen[0] * rim[0] + seen[1] * rim[1])
    sums.absent += fabsf(known[0] * rim[0] + known[1] * rim[1])
    sums.upright += share * fabsf(seen[0])
    sums.level += share * fabsf(seen[1])
    # Scaled to about unit length, so that the rim does not outvote the inside.
    sums.shared += share * (seen[0] * known[0] + seen[1] * known[1]) / sqrtf((edge + 25) * (known_edge + 25))
    sums.textured += share * known_edge / (known_edge + 25)


def survey_box(
    const uint8_t[:, ::1] luma, const uint8_t[:, ::1] foreground, const float[:, :, ::1] model,
    float left, float top, float right, float bottom,
):
    """The fields of `tracking.background.Outline`, in order, for the part of a box that is in the picture."""
    cdef int x, y = max(<int>top - 1, 1), step = 1 + <int>(sqrtf((right - left) * (bottom - top)) / 22)
    cdef Edges sums = Edges(1, 1, 1, 1, 0, 2)
    cdef float share, mass = 1, restless = 0, clutter = 0
    with nogil:
        while y < min(<int>bottom + 2, luma.shape[0] - 1):
            x = max(<int>left - 1, 1)
            while x < min(<int>right + 2, luma.shape[1] - 1):
                share = foreground[y, x] * f32(1 / 255.0)
                if share > f32(0.1):
                    add_edges(
                        &sums, share,
                        (luma[y, x + 1] - luma[y, x - 1], luma[y + 1, x] - luma[y - 1, x]),
                        (model[0, y, x + 1] - model[0, y, x - 1], model[0, y + 1, x] - model[0, y - 1, x]),
                        (foreground[y, x + 1] - foreground[y, x - 1], foreground[y + 1, x] - foreground[y - 1, x]),
                    )
                    mass += share
                    restless += share * (model[3, y, x] < f32(0.5) or fabsf(luma[y, x] - model[2, y, x]) > 16)
                    clutter += share * sqrtf(model[1, y, x])
                x += step
            y += step
    return (
        sums.present / (sums.present + sums.absent), sums.upright / (sums.upright + sums.level),
        sums.shared / sums.textured, restless / mass, clutter / mass,
    )
