"""Boosted decision trees over box contrasts in a patch."""
from edge_tracker.kernels.body cimport Body
from edge_tracker.kernels.patch cimport Patch
from grid cimport COLUMNS, REACH, ROWS
from libc.math cimport fabs
from libc.stdint cimport int16_t, uint8_t
from simd cimport f32

cdef enum:
    STRIDE = COLUMNS + 2 * REACH + 1
    PLANE = STRIDE * (ROWS + 2 * REACH + 1)
    BODY_FEATURES = 3


cdef void integrate(Patch patch, float* integrals) noexcept nogil:
    """Summed-area tables of the foreground, which is middling where unseen, and of what is seen."""
    cdef int row, column, i, at
    cdef float foreground, seen
    for column in range(patch.columns + 1):
        integrals[column] = integrals[PLANE + column] = 0
    for row in range(patch.rows):
        at = (row + 1) * STRIDE
        foreground = seen = integrals[at] = integrals[PLANE + at] = 0
        for column in range(patch.columns):
            i, at = row * patch.columns + column, at + 1
            foreground += f32(0.3) + patch.seen[i] * (patch.foreground[i] - f32(0.3))
            seen += patch.seen[i]
            integrals[at] = integrals[at - STRIDE] + foreground
            integrals[PLANE + at] = integrals[PLANE + at - STRIDE] + seen


cdef inline float box_sum(const float* integrals, const uint8_t* box) noexcept nogil:
    cdef const float* top = integrals + box[0] * PLANE + box[2] * STRIDE
    cdef const float* bottom = integrals + box[0] * PLANE + box[4] * STRIDE
    return bottom[box[3]] - bottom[box[1]] - top[box[3]] + top[box[1]]


def describe(Patch patch, Body body, const uint8_t[:, :, ::1] boxes, float[::1] out):
    """Write height, stretch and lean, then for each pair of boxes the first one's sum less the second's.

    A box is its plane, left, top, right and bottom.
    """
    cdef float[2 * PLANE] integrals
    cdef Py_ssize_t i
    with nogil:
        integrate(patch, integrals)
        out[0], out[1], out[2] = body.height, body.stretch, fabs(body.angle)
        for i in range(boxes.shape[0]):
            out[BODY_FEATURES + i] = box_sum(integrals, &boxes[i, 0, 0]) - box_sum(integrals, &boxes[i, 1, 0])


def vote(const float[::1] features, const int16_t[:, ::1] asks, const float[:, ::1] values):
    """The sum of complete trees, stored by level: `values` has the thresholds of `asks`, then the leaves."""
    cdef Py_ssize_t tree, node, questions = asks.shape[1]
    cdef float result = 0
    with nogil:
        for tree in range(asks.shape[0]):
            node = 0
            while node < questions:
                node = 2 * node + 1 + (features[asks[tree, node]] > values[tree, node])
            result += values[tree, node]
    return result
