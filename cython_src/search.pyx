"""The coarse step before the affine solve: the best whole-cell shift, and the best pose."""
from edge_tracker.kernels.body cimport Body, Pose
from edge_tracker.kernels.patch cimport Patch
from edge_tracker.kernels.wsl cimport Wsl
from grid cimport CELLS, COLUMNS, ROWS, WINDOW, Warp
from libc.math cimport logf
from libc.stdint cimport int8_t, int16_t, uint8_t
from libc.string cimport memcpy
from simd cimport const_floats, f32, floats, octets, total, wide

cdef enum:
    UNLIKE = 80  # the distance in grey levels, with colour counted double, at which cells have nothing in common
    # Sums skip the top two and bottom two rows, where every pose is empty.
    FIRST = 2 * COLUMNS
    LAST = CELLS - 2 * COLUMNS

# The search runs on bytes: sums of whole numbers vectorise in any order, with four times the lanes.
cdef struct Template:
    uint8_t[CELLS] shape, luma, u, v, trust

cdef struct Window:
    int8_t[WINDOW] reward
    uint8_t[WINDOW] luma, u, v, visible

cdef struct Search:
    Template template
    Window window, strip  # the strip is the COLUMNS columns of the window that are being tried
    float shape_scale, look_scale, doubt, per_column, per_row
    int reach_columns, reach_rows, column, row
    float best, shape, look


cdef wide quantise(const_floats values, float scale, octets out, int count) noexcept nogil:
    cdef int i
    for i in range(count):  # vectorised
        out[i] = <uint8_t><int>(scale * values[i])


cdef wide rewards(
    const_floats foreground, const_floats seen, const_floats free, const_floats front,
    octets reward, octets visible, int count,
) noexcept nogil:
    cdef int i
    for i in range(count):  # vectorised
        # Foreground that another body explains is worth nothing; background costs even under another body.
        reward[i] = <uint8_t><int>(
            127 * seen[i] * (free[i] * (foreground[i] - f32(0.35)) - f32(0.3) * (1 - free[i]) * (1 - foreground[i]))
        )
        visible[i] = <uint8_t><int>(127 * seen[i] * front[i] * (f32(0.3) + f32(0.7) * foreground[i]))


cdef inline uint8_t apart(uint8_t a, uint8_t b, uint8_t most) noexcept nogil:
    cdef uint8_t distance = (a if a > b else b) - (a if a < b else b)
    return distance if distance < most else most


cdef wide correlate(const Template* template, const Window* strip, int at, bint with_look, int* sums) noexcept nogil:
    """Sum silhouette times reward, and trust times a likeness that runs from -UNLIKE / 2 to UNLIKE / 2."""
    cdef int shape = 0, look = 0
    cdef Py_ssize_t i, start = at
    cdef uint8_t colour, distance, weight, most = UNLIKE, half = most // 2
    for i in range(FIRST, LAST):  # vectorised
        shape += <int16_t>template.shape[i] * <int16_t>strip.reward[start + i]
    if with_look:
        for i in range(FIRST, LAST):  # vectorised
            colour = apart(strip.u[start + i], template.u[i], 32) + apart(strip.v[start + i], template.v[i], 32)
            distance = apart(strip.luma[start + i], template.luma[i], 127) + colour + colour
            distance = distance if distance < most else most
            weight = template.trust[i] if template.trust[i] < strip.visible[start + i] else strip.visible[start + i]
            look += <int16_t>weight * <int16_t>(half - distance)
    sums[0], sums[1] = shape, look


cdef void try_column(Search* s, int column, int first_row, int last_row, int step) noexcept nogil:
    cdef int[2] sums
    cdef int row, at, source
    cdef float score, across = column * s.per_column, down
    first_row, last_row = max(first_row, -s.reach_rows), min(last_row, s.reach_rows)
    for row in range(first_row + s.reach_rows, last_row + s.reach_rows + ROWS):
        at, source = row * COLUMNS, row * (COLUMNS + 2 * s.reach_columns) + column + s.reach_columns
        memcpy(s.strip.reward + at, s.window.reward + source, COLUMNS)
        memcpy(s.strip.luma + at, s.window.luma + source, COLUMNS)
        memcpy(s.strip.u + at, s.window.u + source, COLUMNS)
        memcpy(s.strip.v + at, s.window.v + source, COLUMNS)
        memcpy(s.strip.visible + at, s.window.visible + source, COLUMNS)
    row = first_row
    while row <= last_row:
        correlate(&s.template, &s.strip, (row + s.reach_rows) * COLUMNS, s.look_scale > 0, sums)
        score = sums[0] * s.shape_scale + sums[1] * s.look_scale
        if score > s.best:
            down = row * s.per_row
            score -= s.doubt * logf(1 + (across * across + down * down) / 2)
            if score > s.best:
                s.best, s.column, s.row = score, column, row
                s.shape, s.look = sums[0] * s.shape_scale, sums[1] * s.look_scale
        row += step


def shift(Patch patch, Body body, Wsl look, float look_weight, float doubt, float sigma_columns, float sigma_rows):
    """Move `body` to its best place within the margin of `patch`; return the scores of shape and look there.

    A shift of r sigmas costs `doubt * log(1 + r * r / 2)`, so a sudden turn is dear but not ruled out.
    """
    cdef Search s
    cdef int column, row, count = patch.columns * patch.rows
    cdef Warp warp = body.warp()
    with nogil:
        s.reach_columns, s.reach_rows = (patch.columns - COLUMNS) // 2, (patch.rows - ROWS) // 2
        s.doubt, s.per_column, s.per_row = doubt, 1 / sigma_columns, 1 / sigma_rows
        s.best, s.shape, s.look, s.column, s.row = -1e9, 0, 0, 0, 0
        s.shape_scale, s.look_scale = 1 / (127 * 255 * body.pose.area), 0
        quantise(body.pose.shape, 255, s.template.shape, CELLS)
        rewards(
            patch.foreground, patch.seen, patch.free, patch.front, <uint8_t*>s.window.reward, s.window.visible, count
        )
        if look is not None:
            s.look_scale = look_weight / (127 * 0.5 * UNLIKE * body.pose.area)
            quantise(look.mean, 1, s.template.luma, CELLS)
            quantise(look.u, 1, s.template.u, CELLS)
            quantise(look.v, 1, s.template.v, CELLS)
            quantise(look.trust, 127, s.template.trust, CELLS)
            quantise(patch.luma, 1, s.window.luma, count)
            quantise(patch.u, 1, s.window.u, count)
            quantise(patch.v, 1, s.window.v, count)
        row = s.reach_rows // 2 * 2
        for column in range(-(s.reach_columns // 2), s.reach_columns // 2 + 1):
            try_column(&s, 2 * column, -row, row, 2)
        row = s.row
        for column in range(max(s.column - 1, -s.reach_columns), min(s.column + 1, s.reach_columns) + 1):
            try_column(&s, column, row - 1, row + 1, 1)
        body.x += warp.a * s.column + warp.b * s.row
        body.y += warp.c * s.column + warp.d * s.row
    return s.shape, s.look


cdef wide misfit(
    const_floats shape, const_floats foreground, const_floats seen, const_floats free, floats sums
) noexcept nogil:
    cdef int row, column, i
    for column in range(COLUMNS):
        sums[column] = 0
    for row in range(ROWS):
        for column in range(COLUMNS):  # vectorised
            i = row * COLUMNS + column
            sums[column] += seen[i] * free[i] * (shape[i] - foreground[i]) * (shape[i] - foreground[i])


def best_pose(Patch patch, list poses, list costs):
    """The index of the pose with the least mean squared error plus cost. `patch` has no margin."""
    cdef float[COLUMNS] sums
    cdef Pose pose
    cdef int index, best = 0
    cdef float error, least = 1e9
    for index, pose in enumerate(poses):
        with nogil:
            misfit(pose.shape, patch.foreground, patch.seen, patch.free, sums)
        error = total(sums, COLUMNS) / CELLS + <float>costs[index]
        if error < least:
            best, least = index, error
    return best
