"""A layer's view of the frame: the picture resampled into its own grid, and its share of each cell."""
from edge_tracker.kernels.body cimport Body, Pose
from edge_tracker.kernels.picture cimport Picture
from grid cimport COLUMNS, REACH, ROWS, Warp, bounds, cell_at, chained, inverse, moved
from libc.math cimport fabsf
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy
from simd cimport clamp, const_floats, f32, floats, greater, lesser, total, wide

import numpy as np


cdef wide yield_row(
    const_floats solid, const_floats grey, Warp to_other, float nearer,
    const_floats luma, floats free, floats front, int count,
) noexcept nogil:
    """Ownership. Another body takes the cells that it covers if it is nearer, and if it looks like them."""
    cdef int column, cell
    cdef float error, claim
    for column in range(count):  # vectorised
        cell = cell_at(to_other.x + to_other.a * column, to_other.y + to_other.c * column)
        error = luma[column] - grey[cell]
        claim = 1 / (1 + error * error * f32(1 / 600.0))
        free[column] *= 1 - solid[cell]
        front[column] *= 1 - solid[cell] * f32(0.5) * (nearer + claim)


cdef void yield_cells(Patch patch, Body other, Warp to_other, bint nearer) noexcept nogil:
    cdef int row, at
    cdef Warp start, end
    for row in range(patch.rows):
        start, at = moved(to_other, 0, row), row * patch.columns
        end = moved(start, patch.columns - 1, 0)
        if greater(start.x, end.x) > 0.5 and lesser(start.x, end.x) < COLUMNS - 1.5:
            if greater(start.y, end.y) > 0.5 and lesser(start.y, end.y) < ROWS - 1.5:
                yield_row(
                    other.pose.solid, other.grey, start, nearer, patch.luma + at, patch.free + at, patch.front + at,
                    patch.columns,
                )


cdef inline uint32_t between(uint32_t a, uint32_t b, uint32_t share) noexcept nogil:
    """Blend each of four bytes, two at a time; `share` is b's, out of 256."""
    cdef uint32_t mask = 0x00FF00FF, rest = 256 - share
    return (
        ((a & mask) * rest + (b & mask) * share) >> 8 & mask
        | ((a >> 8 & mask) * rest + (b >> 8 & mask) * share) & ~mask
    )


cdef enum:
    BATCH_ROWS = 8  # so that the scratch arrays stay in the first cache
    BATCH = BATCH_ROWS * (COLUMNS + 2 * REACH)

cdef struct Image:
    const uint32_t* pixels
    const uint8_t* seen
    int columns, rows, level


cdef wide resample(
    Image image, Warp warp, int columns, int rows, floats foreground, floats luma, floats u, floats v, floats seen
) noexcept nogil:
    cdef int[BATCH] at, seen_at
    cdef uint32_t[BATCH] across, down
    cdef uint32_t[2 * BATCH] upper, lower
    cdef int column, row, i, fine_x, fine_y, count = columns * rows
    cdef int last_x = ((image.columns >> image.level) - 1) * 256 - 1
    cdef int last_y = ((image.rows >> image.level) - 1) * 256 - 1
    cdef float x, y, inside_x, inside_y, fineness = 256 >> image.level
    cdef uint32_t pixel
    for row in range(rows):
        for column in range(columns):  # vectorised
            i = row * columns + column
            x, y = warp.a * column + (warp.b * row + warp.x), warp.c * column + (warp.d * row + warp.y)
            inside_x, inside_y = clamp(x, 0, image.columns - f32(0.5)), clamp(y, 0, image.rows - f32(0.5))
            seen[i] = f32(1) if (x == inside_x) & (y == inside_y) else f32(0)
            seen_at[i] = (<int>inside_y >> 1) * (image.columns >> 1) + (<int>inside_x >> 1)
            fine_x = <int>clamp(inside_x * fineness - 128, 0, last_x)
            fine_y = <int>clamp(inside_y * fineness - 128, 0, last_y)
            at[i], across[i], down[i] = (fine_y >> 8) * image.columns + (fine_x >> 8), fine_x & 255, fine_y & 255
    for i in range(count):
        memcpy(upper + 2 * i, image.pixels + at[i], 8)
        memcpy(lower + 2 * i, image.pixels + at[i] + image.columns, 8)
    if image.seen:
        for i in range(count):
            seen[i] *= image.seen[seen_at[i]] * f32(1 / 255.0)
    for i in range(count):  # vectorised
        pixel = between(
            between(upper[2 * i], upper[2 * i + 1], across[i]),
            between(lower[2 * i], lower[2 * i + 1], across[i]),
            down[i],
        )
        foreground[i] = <int>(pixel & 255) * f32(1 / 255.0)
        luma[i], u[i], v[i] = <int>(pixel >> 8 & 255), <int>(pixel >> 16 & 255), <int>(pixel >> 24)


cdef wide weigh_region(
    const_floats region, const_floats foreground, const_floats seen, const_floats free, floats sums
) noexcept nogil:
    cdef int row, column, i
    cdef float in_view
    for column in range(4 * COLUMNS):
        sums[column] = 0
    for row in range(ROWS):
        for column in range(COLUMNS):  # vectorised
            i = row * COLUMNS + column
            in_view = region[i] * seen[i]
            sums[column] += region[i]
            sums[COLUMNS + column] += in_view
            sums[2 * COLUMNS + column] += in_view * free[i]
            sums[3 * COLUMNS + column] += in_view * free[i] * foreground[i]


cdef class Patch:
    """Scratch space for one body at a time.

    Per cell: `seen` by the camera, `free` of all other bodies, and in `front`, that is, owned by none of them.
    """

    cdef void read(self, Picture picture, Warp warp) noexcept nogil:
        cdef float cell_area = fabsf(warp.a * warp.d - warp.b * warp.c)
        cdef int level = (cell_area > 6) + (cell_area > 24), columns = picture.levels.shape[2], row = 0, at
        cdef const uint8_t* seen = NULL
        if picture.seen is not None:
            seen = &picture.seen[0, 0]
        picture.build(level)
        cdef Image image = Image(&picture.levels[level, 0, 0], seen, columns, picture.levels.shape[1], level)
        while row < self.rows:
            at = row * self.columns
            resample(
                image, moved(warp, 0, row), self.columns, min(<int>BATCH_ROWS, self.rows - row),
                self.foreground + at, self.luma + at, self.u + at, self.v + at, self.seen + at,
            )
            row += BATCH_ROWS

    def sample(self, Picture picture, Body body, list others, int margin_columns=0, int margin_rows=0):
        """Read the cells under `body` and a margin, and share them with dressed `others`. Lower feet are nearer."""
        cdef Warp warp = moved(body.warp(), -margin_columns, -margin_rows)
        cdef Body other
        cdef float left, top, right, bottom, span, feet = body.y + body.height / 2
        cdef int i
        self.columns, self.rows = COLUMNS + 2 * margin_columns, ROWS + 2 * margin_rows
        with nogil:
            self.read(picture, warp)
            left, top, right, bottom = bounds(warp, self.columns, self.rows)
            for i in range(self.columns * self.rows):
                self.free[i] = self.front[i] = 1
        for other in others:
            span = other.height * max(0.5, other.stretch * other.pose.width / 2)
            if other.rank < body.rank or other is body or not other.grey:
                continue
            if left - span < other.x < right + span and top - span < other.y < bottom + span:
                with nogil:
                    yield_cells(
                        self, other, chained(inverse(other.warp()), warp),
                        other.rank > body.rank or other.y + other.height / 2 > feet,
                    )

    def measure(self, Pose pose, int plane):
        """Of one of the pose's planes: the shares in view, also free, and also foreground. Needs no margin."""
        cdef float[4 * COLUMNS] sums
        cdef float whole
        with nogil:
            weigh_region(&pose.planes[plane, 0, 0], self.foreground, self.seen, self.free, sums)
            whole = total(sums, COLUMNS) + 1e-6
        return (
            total(sums + COLUMNS, COLUMNS) / whole,
            total(sums + 2 * COLUMNS, COLUMNS) / whole,
            total(sums + 3 * COLUMNS, COLUMNS) / whole,
        )

    def planes(self):
        """A copy of foreground, luma, u, v, seen, free and front."""
        cells = np.array([self.foreground, self.luma, self.u, self.v, self.seen, self.free, self.front], np.float32)
        return cells[:, : self.rows * self.columns].reshape(-1, self.rows, self.columns)
