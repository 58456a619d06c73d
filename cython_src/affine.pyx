"""The Gauss-Newton affine fit of a pose to the foreground, alone or with its appearance (Lim and Kriegman, eq. 3).

The six parameters are shift across, shift down (in heights), log height, log stretch, angle and shear.
"""
from edge_tracker.kernels.body cimport Body, Pose
from edge_tracker.kernels.patch cimport Patch
from edge_tracker.kernels.picture cimport Picture
from edge_tracker.kernels.wsl cimport Wsl
from grid cimport CELLS, COLUMNS, ROWS
from libc.math cimport cos, exp, fabs, log, sin
from libc.string cimport memset
from simd cimport const_floats, f32, floats, lesser, total, wide

# Per column: the gradient products uu, uv and vv times 1, v and v^2; gradient times residual, times 1 and v.
cdef enum:
    PRODUCTS = 0
    RESIDUALS = 9
    SUMS = 13


cdef wide accumulate(const_floats template, const_floats seen, const_floats weight, floats sums) noexcept nogil:
    """Add one cue. The rim has no gradient, so its weight must be 0."""
    cdef int row, column, i
    cdef float v, across, down, residual, uu, uv, vv, w
    for row in range(1, ROWS - 1):
        v = row - f32((ROWS - 1) / 2.0)
        for column in range(COLUMNS):  # vectorised
            i = row * COLUMNS + column
            across = (template[i + 1] - template[i - 1]) * f32(0.5)
            down = (template[i + COLUMNS] - template[i - COLUMNS]) * f32(0.5)
            w, residual = weight[i], template[i] - seen[i]
            uu, uv, vv = w * across * across, w * across * down, w * down * down
            sums[column] += uu
            sums[COLUMNS + column] += uu * v
            sums[2 * COLUMNS + column] += uu * v * v
            sums[3 * COLUMNS + column] += uv
            sums[4 * COLUMNS + column] += uv * v
            sums[5 * COLUMNS + column] += uv * v * v
            sums[6 * COLUMNS + column] += vv
            sums[7 * COLUMNS + column] += vv * v
            sums[8 * COLUMNS + column] += vv * v * v
            sums[9 * COLUMNS + column] += w * across * residual
            sums[10 * COLUMNS + column] += w * across * residual * v
            sums[11 * COLUMNS + column] += w * down * residual
            sums[12 * COLUMNS + column] += w * down * residual * v


cdef wide weigh(
    const_floats seen, const_floats share, const_floats trust, const_floats mean, const_floats luma,
    float alpha, floats weight,
) noexcept nogil:
    """Weights of the appearance cue, on grey from 0 to 1. A cell far from its mean is taken for an outlier."""
    cdef int i
    cdef float error
    for i in range(CELLS):  # vectorised
        error = (luma[i] - mean[i]) * f32(1 / 25.0)
        weight[i] = alpha * f32(1 / 65025.0) * seen[i] * share[i] * trust[i] / (1 + error * error)


cdef inline void clear_rim(float* weight) noexcept nogil:
    cdef int row
    for row in range(ROWS):
        weight[row * COLUMNS] = weight[row * COLUMNS + COLUMNS - 1] = 0


cdef inline double moment(const float* sums, int first, int u_power, int v_power) noexcept nogil:
    cdef const float* row = sums + (first + v_power) * COLUMNS
    cdef double result = 0, u
    cdef int column
    for column in range(COLUMNS):
        u = column - (COLUMNS - 1) / 2.0
        result += row[column] * (1 if u_power == 0 else u if u_power == 1 else u * u)
    return result


cdef void normal_equations(const float* sums, Body body, double[6][7] system) noexcept nogil:
    """Turn the sums, which are for the six entries of a warp in cells, into equations for the body's parameters."""
    cdef double[6][7] entries, partly
    cdef double[6][6] basis
    cdef double[3][3][3] moments
    cdef double cell_width = body.pose.cell_width * body.stretch, cell_height = body.pose.cell_height
    cdef int i, j, k
    for k in range(3):
        for i in range(3):
            for j in range(3 - i):
                moments[k][i][j] = moment(sums, PRODUCTS + 3 * k, i, j)
    # Entry i moves along axis i // 3, in proportion to u, v or 1.
    for i in range(6):
        for j in range(6):
            entries[i][j] = moments[i // 3 + j // 3][(i % 3 == 0) + (j % 3 == 0)][(i % 3 == 1) + (j % 3 == 1)]
        entries[i][6] = moment(sums, RESIDUALS + 2 * (i // 3), i % 3 == 0, i % 3 == 1)
    memset(basis, 0, sizeof(basis))
    basis[0][2], basis[1][5] = 1 / cell_width, 1 / cell_height
    basis[2][0] = basis[2][4] = basis[3][0] = 1
    basis[4][1], basis[4][3] = -cell_height / cell_width, cell_width / cell_height
    basis[5][1] = cell_height / cell_width
    for i in range(6):
        for j in range(7):
            partly[i][j] = 0
            for k in range(6):
                partly[i][j] += basis[i][k] * entries[k][j]
    for i in range(6):
        system[i][6] = partly[i][6]
        for j in range(6):
            system[i][j] = 0
            for k in range(6):
                system[i][j] += partly[i][k] * basis[j][k]


cdef void solve(double[6][7] system, double* step) noexcept nogil:
    """Gaussian elimination. The prior makes the system positive definite, so it needs no pivoting."""
    cdef int i, j, k
    cdef double factor
    for i in range(6):
        for j in range(i + 1, 6):
            factor = system[j][i] / system[i][i]
            for k in range(i, 7):
                system[j][k] -= factor * system[i][k]
    for i in range(5, -1, -1):
        step[i] = system[i][6]
        for j in range(i + 1, 6):
            step[i] -= system[i][j] * step[j]
        step[i] /= system[i][i]


cdef wide add_squares(
    const_floats template, const_floats values, const_floats seen, const_floats share, const_floats trust,
    float most, floats sums,
) noexcept nogil:
    cdef int row, column, i
    cdef float weight
    for row in range(ROWS):
        for column in range(COLUMNS):  # vectorised
            i = row * COLUMNS + column
            weight = seen[i] * share[i] * trust[i]
            sums[column] += weight * lesser((template[i] - values[i]) * (template[i] - values[i]), most)
            sums[COLUMNS + column] += weight


def residuals(Patch patch, Pose pose, Wsl look):
    """The mean squared residuals of shape and of appearance. Grey is from 0 to 1, and an outlier counts as 0.1."""
    cdef float[4 * COLUMNS] sums
    with nogil:
        memset(sums, 0, sizeof(sums))
        add_squares(pose.shape, patch.foreground, patch.seen, patch.free, patch.seen, 1, sums)
        add_squares(look.mean, patch.luma, patch.seen, patch.front, look.trust, 25.5 * 25.5, sums + 2 * COLUMNS)
    return (
        total(sums, COLUMNS) / (total(sums + COLUMNS, COLUMNS) + 1),
        total(sums + 2 * COLUMNS, COLUMNS) / (total(sums + 3 * COLUMNS, COLUMNS) + 1) / (255 * 255),
    )


def fit(
    Patch patch, Picture picture, Body body, Body prior, (double, double, double, double, double, double) stiffness,
    Wsl look, float alpha, int steps,
):
    """Refine `body` in at most `steps` steps, each parameter tied to that of `prior` by its `stiffness`.

    `patch` must hold the cells under `body`, and holds those under the result afterwards. With no `look`, or an
    `alpha` of 0, the fit is on shape alone.
    """
    cdef double[6] ties = [stiffness[0], stiffness[1], stiffness[2], stiffness[3], stiffness[4], stiffness[5]]
    cdef double[6] pull, step
    cdef double[6][7] system
    cdef float[SUMS * COLUMNS] sums
    cdef float[CELLS] weight
    cdef double cosine, sine, right, down, largest
    cdef int i
    with nogil:
        while steps:
            steps -= 1
            memset(sums, 0, sizeof(sums))
            for i in range(CELLS):
                weight[i] = patch.seen[i] * patch.free[i]
            clear_rim(weight)
            accumulate(body.pose.shape, patch.foreground, weight, sums)
            if look is not None:
                weigh(patch.seen, patch.front, look.trust, look.mean, patch.luma, alpha, weight)
                clear_rim(weight)
                accumulate(look.mean, patch.luma, weight, sums)
            normal_equations(sums, body, system)
            cosine, sine = cos(body.angle), sin(body.angle)
            right, down = (prior.x - body.x) / body.height, (prior.y - body.y) / body.height
            pull[0], pull[1] = cosine * right + sine * down, cosine * down - sine * right
            pull[2], pull[3] = log(prior.height / body.height), log(prior.stretch / body.stretch)
            pull[4], pull[5] = prior.angle - body.angle, prior.shear - body.shear
            for i in range(6):
                system[i][i] += ties[i]
                system[i][6] += ties[i] * pull[i]
            solve(system, step)
            largest = 0
            for i in range(6):
                step[i] = min(max(step[i], -0.25), 0.25)
                largest = max(largest, fabs(step[i]) * (1 if i < 2 else 0.5))
            body.x += body.height * (cosine * step[0] - sine * step[1])
            body.y += body.height * (sine * step[0] + cosine * step[1])
            body.height *= exp(step[2])
            body.stretch *= exp(step[3])
            body.angle += step[4]
            body.shear += step[5]
            if largest < 0.008:
                break
            patch.read(picture, body.warp())
