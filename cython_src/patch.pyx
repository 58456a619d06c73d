"""A layer's view of the frame: the picture resampled into its own grid, and its share of each cell."""
from libc.math cimport cos, fabs, fabsf, sin, sqrt
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy
from simd cimport (
    clamp, const_floats, const_octets, const_words, f32, floats, greater, lesser, octets, total, wide, words
)

import numpy as np

GRID = ROWS, COLUMNS


cdef class Pose:
    """`planes` are the silhouette, what it hides, its halo, and then any regions for `Patch.measure`.

    `box` is its width, its height and how far it is lifted. All lengths are in body heights.
    """

    def __init__(self, const float[:, :, ::1] planes, (float, float) cell, (float, float, float) box, float squareness):
        self.planes, self.shape, self.solid, self.halo = planes, &planes[0, 0, 0], &planes[1, 0, 0], &planes[2, 0, 0]
        self.cell_width, self.cell_height = cell
        self.width, self.height, self.lift = box
        self.squareness = squareness
        self.area = total(self.shape, CELLS)


cdef class Body:
    """A pose placed in the picture by an affine warp. A body gives way to those of its own `rank` or higher."""

    def __init__(self, Pose pose, double x, double y, double height, double stretch=1, double angle=0, double shear=0):
        self.pose, self.x, self.y, self.height = pose, x, y, height
        self.stretch, self.angle, self.shear = stretch, angle, shear

    def copy(self):
        cdef Body twin = Body.__new__(Body)
        twin.pose, twin.x, twin.y, twin.height = self.pose, self.x, self.y, self.height
        twin.stretch, twin.angle, twin.shear, twin.rank = self.stretch, self.angle, self.shear, self.rank
        return twin

    cdef Warp warp(self) noexcept nogil:
        cdef double across = self.height * self.stretch * self.pose.cell_width
        cdef double down = self.height * self.pose.cell_height, cosine = cos(self.angle), sine = sin(self.angle)
        cdef Warp warp = Warp(
            cosine * across, (cosine * self.shear - sine) * down, self.x,
            sine * across, (sine * self.shear + cosine) * down, self.y,
        )
        return moved(warp, (1 - COLUMNS) / 2.0, (1 - ROWS) / 2.0)

    def bounds(self):
        """Left, top, right and bottom of the silhouette."""
        cdef double length = self.height * self.pose.height, width = self.height * self.stretch * self.pose.width
        cdef double cosine = fabs(cos(self.angle)), sine = fabs(sin(self.angle))
        cdef double across = reach(width * cosine, length * sine, self.pose.squareness)
        cdef double down = reach(width * sine, length * cosine, self.pose.squareness)
        cdef double y = self.y - self.height * self.pose.lift
        return self.x - across, y - down, self.x + across, y + down

    def matrix(self):
        """The 2x3 matrix from a cell's column and row to pixel indices."""
        cdef Warp warp = self.warp()
        return np.array([[warp.a, warp.b, warp.x - 0.5], [warp.c, warp.d, warp.y - 0.5]])

    def paint(self, uint8_t[:, ::1] cover):
        """Raise `cover`, which is half the picture's size, to this body's halo."""
        cdef Warp warp = self.warp(), back
        cdef float left, top, right, bottom
        cdef int y, first, count
        with nogil:
            left, top, right, bottom = bounds(warp, COLUMNS, ROWS)
            back = chained(inverse(warp), Warp(2, 0, 1, 0, 2, 1))
            first = <int>clamp(left / 2, 0, cover.shape[1])
            count = <int>clamp(right / 2 + 1, 0, cover.shape[1]) - first
            if count > 0:
                for y in range(<int>clamp(top / 2, 0, cover.shape[0]), <int>clamp(bottom / 2 + 1, 0, cover.shape[0])):
                    paint_row(self.pose.halo, moved(back, first, y), &cover[y, first], count)


cdef inline double reach(double a, double b, double squareness) noexcept nogil:
    """Half the extent of a shape between an ellipse and a rectangle, from the extents of its two axes."""
    return (squareness * (a + b) + (1 - squareness) * sqrt(a * a + b * b)) / 2


cdef inline Warp moved(Warp w, float columns, float rows) noexcept nogil:
    return Warp(w.a, w.b, w.x + w.a * columns + w.b * rows, w.c, w.d, w.y + w.c * columns + w.d * rows)


cdef inline Warp inverse(Warp w) noexcept nogil:
    cdef float k = 1 / (w.a * w.d - w.b * w.c)
    return moved(Warp(k * w.d, -k * w.b, 0, -k * w.c, k * w.a, 0), -w.x, -w.y)


cdef inline Warp chained(Warp second, Warp first) noexcept nogil:
    cdef Warp origin = moved(second, first.x, first.y)
    return Warp(
        second.a * first.a + second.b * first.c, second.a * first.b + second.b * first.d, origin.x,
        second.c * first.a + second.d * first.c, second.c * first.b + second.d * first.d, origin.y,
    )


cdef inline (float, float, float, float) bounds(Warp w, int columns, int rows) noexcept nogil:
    cdef Warp centre = moved(w, (columns - 1) / 2.0, (rows - 1) / 2.0)
    cdef float across = (fabsf(w.a) * columns + fabsf(w.b) * rows) / 2
    cdef float down = (fabsf(w.c) * columns + fabsf(w.d) * rows) / 2
    return centre.x - across, centre.y - down, centre.x + across, centre.y + down


cdef inline int cell_at(float column, float row) noexcept nogil:
    """The nearest cell. Beyond the grid that is its rim, where every pose is empty."""
    return <int>clamp(row + f32(0.5), 0, ROWS - 1) * COLUMNS + <int>clamp(column + f32(0.5), 0, COLUMNS - 1)


cdef wide paint_row(const_floats halo, Warp back, octets cover, int count) noexcept nogil:
    cdef int x
    cdef uint8_t value
    for x in range(count):
        value = <uint8_t><int>(255 * halo[cell_at(back.x + back.a * x, back.y + back.c * x)])
        cover[x] = max(cover[x], value)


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


cdef wide pack_row(
    const_octets foreground, const_octets luma, const_octets u, const_octets v, words out, Py_ssize_t pairs
) noexcept nogil:
    cdef Py_ssize_t x
    cdef uint32_t colour
    for x in range(pairs):  # vectorised
        colour = <uint32_t>u[x] << 16 | <uint32_t>v[x] << 24
        out[2 * x] = colour | foreground[2 * x] | <uint32_t>luma[2 * x] << 8
        out[2 * x + 1] = colour | foreground[2 * x + 1] | <uint32_t>luma[2 * x + 1] << 8


cdef inline uint32_t halfway(uint32_t a, uint32_t b) noexcept nogil:
    """The mean of each of four bytes."""
    return (a & b) + ((a ^ b) >> 1 & <uint32_t>0x7F7F7F7F)


cdef wide halve_row(const_words upper, const_words lower, words out, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(count):  # vectorised
        out[x] = halfway(halfway(upper[2 * x], upper[2 * x + 1]), halfway(lower[2 * x], lower[2 * x + 1]))


cdef class Picture:
    """Foreground, Y, U and V in one word a pixel, so that one read fetches all, with smaller copies made on demand.

    `seen` is None, or half the size: 255 where the camera sees people, 0 where it is masked.
    """

    def __init__(self, int rows, int columns):
        self.seen = None
        self.levels = np.zeros((LEVELS, rows, columns), np.uint32)

    def load(
        self, const uint8_t[:, ::1] foreground, const uint8_t[:, ::1] luma,
        const uint8_t[:, ::1] u, const uint8_t[:, ::1] v,
    ):
        cdef Py_ssize_t y
        with nogil:
            for y in range(luma.shape[0]):
                pack_row(
                    &foreground[y, 0], &luma[y, 0], &u[y // 2, 0], &v[y // 2, 0], &self.levels[0, y, 0], u.shape[1]
                )
        self.ready = 0

    cdef void build(self, int level) noexcept nogil:
        cdef Py_ssize_t y
        while self.ready < level:
            self.ready += 1
            for y in range(self.levels.shape[1] >> self.ready):
                halve_row(
                    &self.levels[self.ready - 1, 2 * y, 0], &self.levels[self.ready - 1, 2 * y + 1, 0],
                    &self.levels[self.ready, y, 0], self.levels.shape[2] >> self.ready,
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
