"""How tall people look at each spot, learned from those who walk alone."""

from __future__ import annotations

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels.body import Body
from edge_tracker.kernels.heights import HeightPlane

CAPACITY = 240
SAMPLES_PER_PERSON = 6
LEAST_SPREAD = 0.07
"""People differ this much in height, however well the plane fits."""
KNOWN_SPREAD, WELL_KNOWN_SPREAD = 0.3, 0.2
SLOPE, LEVEL_SLOPE = (0.2, 0.5), (0.0, 0.04)
"""The prior on how height grows down the picture: its mean and spread."""
MIDDLE = 0.7, 0.6
"""The foot position about which the plane is fitted."""

Sample = tuple[float, float, float, float, float]
"""Across, foot row, height, stretch and whose it is."""


class Perspective:
    """Height as a plane over the foot position, with its uncertainty. All lengths are in heights of the picture."""

    def __init__(self, picture_height: int, *, level: bool = False) -> None:
        """A `level` camera looks straight down, so people are much the same size everywhere."""
        self._slope, self._slope_spread = LEVEL_SLOPE if level else SLOPE
        self.samples: deque[Sample] = deque(maxlen=CAPACITY)
        self.stretch = 1.0
        self.growth = 0.0
        """How much taller a person gets for each step that their middle moves down the picture."""
        self._unit = picture_height
        self._plane = (0.0, 0.0, 0.0)
        self.at = HeightPlane(self._unit, MIDDLE).at
        """From a foot position to the usual height there, and the spread of its logarithm."""
        self._spread = math.inf
        self._fresh = 0

    def add(self, body: Body, owner: int) -> None:
        unit = self._unit
        self.samples.append((body.x / unit, (body.y + body.height / 2) / unit, body.height / unit, body.stretch, owner))
        self._fresh += 1
        if self._fresh > len(self.samples) / 3:
            self.refit()

    def refit(self) -> None:
        """Robust least squares, with a prior that the plane leans little sideways."""
        self._fresh = 0
        x, foot, height, stretch, owner = np.array(self.samples).T
        # One person is one witness, however far they walk.
        _, person, counts = np.unique(owner, return_inverse=True, return_counts=True)
        witness = np.minimum(1, SAMPLES_PER_PERSON / counts[person])
        design = np.column_stack([np.ones_like(x), x - MIDDLE[0], foot - MIDDLE[1]])
        prior = np.diag([0.01, 1 / 0.04**2, 1 / self._slope_spread**2])
        weight, spread, scale = witness, 0.15, height
        for _ in range(4):
            weighted = design.T * (weight / (scale * spread) ** 2)
            covariance = np.linalg.inv(weighted @ design + prior)
            plane = covariance @ (weighted @ height + prior @ (0, 0, self._slope))
            scale = np.maximum(design @ plane, 0.5 * height)
            error = height / scale - 1
            weight = witness / (1 + (error / (2 * spread)) ** 2) ** 2
            spread = math.sqrt((2 * weight @ error**2 + 2 * 0.2**2) / (weight.sum() + 2))
        self._plane = tuple(plane.tolist())
        slope = min(float(plane[2]), 1)
        self.growth = slope / (1 - slope / 2)
        self._spread = max(spread, LEAST_SPREAD)
        self.at = HeightPlane(self._unit, MIDDLE, self._plane, covariance[np.triu_indices(3)].tolist(), self._spread).at
        self.stretch = math.exp(weight @ np.log(stretch) / (weight.sum() + 2))

    def restore(self, samples: NDArray[np.float32]) -> None:
        # Ids start again from 1 in every run, so earlier owners get negative ones.
        owners = -1 - np.unique(samples[:, 4], return_inverse=True)[1]
        self.samples.extend(map(tuple, np.column_stack([samples[:, :4], owners]).tolist()))
        if self.samples:
            self.refit()

    def forget(self) -> None:
        self.samples.clear()
        self.stretch, self.growth, self._plane = 1.0, 0.0, (0.0, 0.0, 0.0)
        self.at = HeightPlane(self._unit, MIDDLE).at

    def heights(self, rows: int, columns: int) -> NDArray[np.float32] | None:
        """For each foot position, once there is anything to go by."""
        if self._spread > WELL_KNOWN_SPREAD or not self.samples:
            return None
        foot, x = (axis / self._unit for axis in np.indices((rows, columns), np.float32, sparse=True))
        a, b, c = self._plane
        return np.asarray(np.maximum(a + b * (x - MIDDLE[0]) + c * (foot - MIDDLE[1]), 0), np.float32)

    def expect(self, body: Body) -> tuple[float, float]:
        return self.at(body.x, body.y + body.height / 2)

    def stature(self, body: Body) -> float:
        """Its height against the usual one, given the benefit of the doubt."""
        height, spread = self.expect(body)
        return min(1.0, body.height / height * math.exp(min(max(spread - LEAST_SPREAD, 0), 9)))

    def known_height(self, x: float, foot: float) -> float:
        """0 where it is not known."""
        height, spread = self.at(x, foot)
        return height if spread < KNOWN_SPREAD else 0
