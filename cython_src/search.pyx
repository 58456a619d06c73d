"""The coarse step before the affine solve: the best whole-cell shift, and the best pose."""
from edge_tracker.kernels.patch cimport CELLS, COLUMNS, REACH, ROWS, WINDOW, Body, Patch, Pose, Warp
from edge_tracker.kernels.wsl cimport Wsl
from libc.math cimport fabsf, logf
from simd cimport const_floats, f32, floats, lesser, total, wide

cdef struct Tuning:
    float even, taken, cap, colour

cdef Tuning T


def tune(t):
    global T
    T = t


cdef wide rewards(
    const_floats foreground, const_floats seen, const_floats free, const_floats front,
    floats for_shape, floats for_look, int count,
) noexcept nogil:
    cdef int i
    cdef Tuning t = T
    for i in range(count):  # vectorised
        # Foreground that another body explains is worth nothing; background costs even under another body.
        for_shape[i] = seen[i] * (free[i] * (foreground[i] - t.even) - t.taken * (1 - free[i]) * (1 - foreground[i]))
        for_look[i] = seen[i] * front[i] * (f32(0.3) + f32(0.7) * foreground[i])


cdef wide correlate(const_floats shape, const_floats reward, int stride, floats sums) noexcept nogil:
    cdef int row, column
    for column in range(COLUMNS):
        sums[column] = 0
    for row in range(ROWS):
        for column in range(COLUMNS):  # vectorised
            sums[column] += shape[row * COLUMNS + column] * reward[row * stride + column]


cdef wide compare(
    const_floats mean, const_floats mean_u, const_floats mean_v, const_floats trust,
    const_floats luma, const_floats u, const_floats v, const_floats visible, int stride, floats sums,
) noexcept nogil:
    """Sum, over every second row, trust times a likeness from -1 to 1."""
    cdef int row, column, i, j
    cdef float distance
    cdef Tuning t = T
    for column in range(COLUMNS):
        sums[column] = 0
    for row in range(3, ROWS - 2, 2):
        for column in range(COLUMNS):  # vectorised
            i, j = row * COLUMNS + column, row * stride + column
            distance = fabsf(luma[j] - mean[i]) + t.colour * (fabsf(u[j] - mean_u[i]) + fabsf(v[j] - mean_v[i]))
            sums[column] += trust[i] * visible[j] * (1 - lesser(distance * t.cap, 2))


cdef struct Search:
    float[WINDOW] for_shape, for_look
    float look_weight, doubt, doubt_columns, doubt_rows
    int reach_columns, reach_rows, column, row
    float best, shape, look


cdef void try_shift(Search* s, Patch patch, Pose pose, Wsl look, int column, int row) noexcept nogil:
    cdef float[COLUMNS] sums
    cdef int at = (row + s.reach_rows) * patch.columns + column + s.reach_columns
    cdef float shape, likeness = 0, score, across = column * s.doubt_columns, down = row * s.doubt_rows
    if abs(column) > s.reach_columns or abs(row) > s.reach_rows:
        return
    correlate(pose.shape, s.for_shape + at, patch.columns, sums)
    shape = total(sums, COLUMNS) / pose.area
    if look is not None:
        compare(
            look.mean, look.u, look.v, look.trust,
            patch.luma + at, patch.u + at, patch.v + at, s.for_look + at, patch.columns, sums,
        )
        likeness = 2 * total(sums, COLUMNS) / pose.area
    score = shape + s.look_weight * likeness - s.doubt * logf(1 + (across * across + down * down) / 2)
    if score > s.best:
        s.best, s.shape, s.look, s.column, s.row = score, shape, likeness, column, row


def shift(Patch patch, Body body, Wsl look, float look_weight, float doubt, float sigma_columns, float sigma_rows):
    """Move `body` to its best place within the margin of `patch`; return the scores of shape and look there.

    A shift of r sigmas costs `doubt * log(1 + r * r / 2)`, so a sudden turn is dear but not ruled out.
    """
    cdef Search s
    cdef int column, row, centre_column, centre_row
    cdef Warp warp = body.warp()
    with nogil:
        s.reach_columns, s.reach_rows = (patch.columns - COLUMNS) // 2, (patch.rows - ROWS) // 2
        s.look_weight, s.doubt, s.doubt_columns, s.doubt_rows = look_weight, doubt, 1 / sigma_columns, 1 / sigma_rows
        s.best, s.shape, s.look, s.column, s.row = -1e9, 0, 0, 0, 0
        rewards(patch.foreground, patch.seen, patch.free, patch.front, s.for_shape, s.for_look, patch.columns * patch.rows)
        for row in range(-(s.reach_rows // 2), s.reach_rows // 2 + 1):
            for column in range(-(s.reach_columns // 2), s.reach_columns // 2 + 1):
                try_shift(&s, patch, body.pose, look, 2 * column, 2 * row)
        centre_column, centre_row = s.column, s.row
        for row in range(-1, 2):
            for column in range(-1, 2):
                if row or column:
                    try_shift(&s, patch, body.pose, look, centre_column + column, centre_row + row)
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
