"""Draws walking people as a camera on the ceiling sees them. Lengths are in metres."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.training.poses import STEP_SECONDS
from edge_tracker.training.silhouettes import Silhouette, solid_part

CANVAS = 400
FOCAL_PIXELS = 200
STEPS = 6
STRIDE_SECONDS = 1.1
FURTHEST_OFF_AXIS = np.tan(np.radians(20))

Point = tuple[float, float, float]
"""Rightwards, forwards and upwards from between the feet."""
Limb = tuple[Point, Point, float]
"""Two ends and a radius."""


def draw_walks(count: int, seed: int = 0) -> Iterator[Silhouette]:
    """A few steps each of people of varied build and heading, at and near the camera's axis."""
    random = np.random.default_rng(seed)
    for walk in range(count):
        ceiling, stature, girth = random.uniform((2.7, 0.88, 0.9), (4.5, 1.08, 1.3))
        heading, bearing, phase = random.uniform(0, 2 * np.pi, 3)
        speed, backpack = random.uniform(0.3, 1.4), random.random() < 0.2
        turn = np.array([[np.cos(heading), -np.sin(heading), 0], [np.sin(heading), np.cos(heading), 0], [0, 0, 1]])
        off_axis = ceiling * FURTHEST_OFF_AXIS * random.random()
        middle = np.array([off_axis * np.cos(bearing), off_axis * np.sin(bearing), 0])
        for step in range(STEPS):
            seconds = step * STEP_SECONDS
            swing = speed / 1.4 * np.sin(phase + 2 * np.pi * seconds / STRIDE_SECONDS)
            feet = middle + turn[:, 1] * speed * (seconds - STEPS * STEP_SECONDS / 2)
            balls = np.concatenate(
                [np.linspace((*a, radius), (*b, radius), 12) for a, b, radius in _limbs(swing, girth, backpack)]
            )
            mask = _project(stature * balls[:, :3] @ turn.T + feet, stature * balls[:, 3], ceiling)
            yield Silhouette(mask[solid_part(mask)].copy(), walk, seconds)


def _limbs(swing: float, girth: float, backpack: bool) -> Iterator[Limb]:
    yield (0, 0.03, 1.58), (0, 0.05, 1.65), 0.095
    yield (-0.15, 0, 1.4), (0.15, 0, 1.4), 0.08 * girth
    if backpack:
        yield (0, -0.17, 1.1), (0, -0.17, 1.3), 0.14
    for side in (-1, 1):
        step = side * swing
        hip, knee, heel = (
            (side * 0.08, 0, 0.92),
            (side * 0.09, 0.05 + 0.2 * step, 0.5),
            (side * 0.09, 0.33 * step, 0.06),
        )
        elbow = (side * 0.22 * girth**0.5, -0.02 - 0.1 * step, 1.12)
        yield hip, (side * 0.07, 0.01, 1.33), 0.115 * girth
        yield hip, knee, 0.075 * girth
        yield knee, heel, 0.055 * girth
        yield heel, (side * 0.11, heel[1] + 0.18, 0.05), 0.05
        yield (side * 0.18, 0, 1.4), elbow, 0.05 * girth
        yield elbow, (side * 0.24, 0.06 - 0.25 * step, 0.83), 0.042 * girth


def _project(centres: NDArray[np.float64], radii: NDArray[np.float64], ceiling: float) -> Plane:
    scales = FOCAL_PIXELS / (ceiling - centres[:, 2])
    points = centres[:, :2] * scales[:, None]
    points += CANVAS / 2 - points.mean(axis=0)
    mask = np.zeros((CANVAS, CANVAS), np.uint8)
    for (x, y), radius in zip(points * 16, radii * scales * 16, strict=True):
        cv2.circle(mask, (round(x), round(y)), round(radius), (255,), cv2.FILLED, cv2.LINE_AA, shift=4)
    return mask
