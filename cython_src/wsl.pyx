"""Appearance as a mixture of wandering, stable and lost parts per cell (Jepson, Fleet and El-Maraghi)."""
from edge_tracker.kernels.body cimport Body, Pose
from edge_tracker.kernels.patch cimport Patch
from grid cimport CELLS, COLUMNS, ROWS
from libc.math cimport sqrtf
from simd cimport const_floats, f32, floats, greater, ramp, wide

import numpy as np


cdef inline float bell(float error, float variance) noexcept nogil:
    """The normal density, with exp(-z) as (1 - z/32)^32, which vectorises."""
    cdef float value = greater(1 - error * error / (64 * variance), 0.25)
    value *= value
    value *= value
    value *= value
    value *= value
    return value * value * f32(0.3989423) / sqrtf(variance)


cdef wide mix(
    const_floats luma, const_floats visible, float rate,
    floats wandering, floats stable, floats weight, floats mean, floats variance, floats previous,
) noexcept nogil:
    cdef int i
    cdef float seen, error, as_wandering, as_stable, as_lost, lost, scale, step, share, held, was_mean, was_variance
    cdef bint restart
    for i in range(CELLS):  # vectorised
        seen, step = luma[i], rate * visible[i]
        error, lost = seen - mean[i], 1 - wandering[i] - stable[i]
        as_wandering = wandering[i] * bell(seen - previous[i], 12 * 12)
        as_stable = stable[i] * bell(error, variance[i])
        as_lost = lost * f32(1 / 256.0)
        scale = 1 / (as_wandering + as_stable + as_lost)
        # The running moments, kept as a weight, a mean and a variance so that float32 loses nothing.
        held = weight[i] + step * (as_stable * scale - weight[i])
        share = step * as_stable * scale / held
        was_mean = mean[i] + share * error
        was_variance = greater((1 - share) * (variance[i] + share * error * error), 3.5 * 3.5)
        as_wandering = greater(wandering[i] + step * (as_wandering * scale - wandering[i]), 0.05)
        as_stable = greater(stable[i] + step * (as_stable * scale - stable[i]), 0.05)
        as_lost = greater(lost + step * (as_lost * scale - lost), 0.05)
        scale = 1 / (as_wandering + as_stable + as_lost)
        restart = as_stable * scale < f32(0.1)
        wandering[i] = f32(0.4) if restart else as_wandering * scale
        stable[i] = f32(0.15) if restart else as_stable * scale
        weight[i] = f32(0.15) if restart else held
        mean[i] = seen if restart else was_mean
        variance[i] = f32(8 * 8) if restart else was_variance
        previous[i] += visible[i] * (seen - previous[i])


cdef wide tint(
    const_floats seen_u, const_floats seen_v, const_floats visible, const_floats foreground, const_floats shape,
    const_floats stable, float rate, floats u, floats v, floats trust,
) noexcept nogil:
    cdef int i
    cdef float step
    for i in range(CELLS):  # vectorised
        step = rate * visible[i]
        u[i] += step * (seen_u[i] - u[i])
        v[i] += step * (seen_v[i] - v[i])
        trust[i] += step * (ramp(shape[i], 0.3, 0.8) * foreground[i] * (f32(0.5) + stable[i]) - trust[i])


cdef class Wsl:
    """One pose of one person: the mixture on grey, a running mean of colour, and how far to trust each cell."""

    def __init__(self, Patch patch, Pose pose):
        cdef int i
        with nogil:
            for i in range(CELLS):
                self.wandering[i], self.stable[i], self.weight[i], self.variance[i] = 0.4, 0.15, 0.15, 8 * 8
                self.mean[i] = self.previous[i] = patch.luma[i]
                self.u[i], self.v[i] = patch.u[i], patch.v[i]
                self.trust[i] = (
                    ramp(pose.shape[i], 0.3, 0.8) * patch.foreground[i] * f32(0.65) * patch.seen[i] * patch.front[i]
                )

    def copy(self):
        cdef Wsl twin = Wsl.__new__(Wsl)
        twin.wandering, twin.stable, twin.weight = self.wandering, self.stable, self.weight
        twin.mean, twin.variance, twin.previous = self.mean, self.variance, self.previous
        twin.u, twin.v, twin.trust = self.u, self.v, self.trust
        return twin

    def follow(self, Wsl last):
        """Take over the previous frame from the pose that saw it."""
        self.previous = last.previous

    def attach(self, Body body):
        """Let `body` claim pixels by this appearance, as it is now and later."""
        body.grey, body.grey_owner = self.mean, self

    def learn(self, Patch patch, Pose pose, float rate):
        """Learn the cells of `patch` that are seen and that no other body may own."""
        cdef float[CELLS] visible
        cdef int i
        with nogil:
            for i in range(CELLS):
                visible[i] = patch.seen[i] * patch.front[i] * (f32(0.3) + f32(0.7) * patch.free[i])
            mix(
                patch.luma, visible, rate,
                self.wandering, self.stable, self.weight, self.mean, self.variance, self.previous,
            )
            tint(patch.u, patch.v, visible, patch.foreground, pose.shape, self.stable, rate, self.u, self.v, self.trust)

    def signature(self):
        """Trusted mean Y, U and V, and the trust, in each of four bands from head to foot."""
        cdef float[16] bands
        cdef int band, i
        cdef float luma, u, v, trust
        with nogil:
            for band in range(4):
                luma = u = v = 0
                trust = 1e-3
                for i in range(band * CELLS // 4, (band + 1) * CELLS // 4):
                    luma += self.trust[i] * self.mean[i]
                    u += self.trust[i] * self.u[i]
                    v += self.trust[i] * self.v[i]
                    trust += self.trust[i]
                bands[4 * band], bands[4 * band + 1], bands[4 * band + 2] = luma / trust, u / trust, v / trust
                bands[4 * band + 3] = trust
        return bands

    def planes(self):
        """A copy of the wandering and stable weights, the stable mean and variance, u, v and trust."""
        return np.array([
            plane(self.wandering), plane(self.stable), plane(self.mean), plane(self.variance),
            plane(self.u), plane(self.v), plane(self.trust),
        ])


cdef plane(const float* cells):
    return np.ndarray((ROWS, COLUMNS), np.float32, (<const char*>cells)[:CELLS * sizeof(float)])
