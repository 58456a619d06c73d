"""Drawn solids as a camera might have taken them: rounded, creased, lit, and casting soft shadows on a photograph."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.scenes.camera import Camera, Size
from edge_tracker.scenes.solids import SUBPIXEL_BITS, Figure, Solid

Floats = NDArray[np.float32]

FAR = -1e4
"""The nearness of the ground."""


def photograph(
    solids: list[Solid], camera: Camera, size: Size, photographs: Sequence[Plane], chance: random.Random
) -> Plane:
    """The first of `photographs` becomes the ground. The others lend their detail to creases and patterns."""
    matrix, image = camera.matrix(size), _ground(photographs[0], size, chance)
    for _ in range(chance.choice((0, 1, 1, 2, 3))):
        flatten, shadow = (
            np.array([[1, 0, chance.gauss(0, 0.5)], [0, 1, chance.gauss(0, 0.5)], [0, 0, 0]]),
            _blank(size),
        )
        for solid in solids:
            solid.seen(camera, matrix, size, flatten).paint(shadow, (255,))
        image *= 1 - chance.uniform(0.1, 0.55) / 255 * _blurred(shadow, chance.uniform(0.7, 5))[..., None]
    colours, nearness = np.zeros_like(image), np.full(image.shape[:2], FAR, np.float32)
    for figure in (solid.seen(camera, matrix, size) for solid in solids):
        if figure.in_view(size):
            _mould(figure, camera.focal_lengths(size)[0], colours, nearness, _pattern(photographs[1], size, chance))
    lit = _lit(colours, nearness, _detail(photographs[2], size, chance), chance)
    cover = (nearness > FAR).astype(np.float32)
    # No real outline is as smooth as a hull round balls.
    rows, columns = np.indices(cover.shape, np.float32)
    across, down = (_blurred(_detail(photographs[3], size, chance), 2.5).clip(-0.5, 0.5) * 3 for _ in range(2))
    layer = cv2.remap(np.dstack([lit * cover[..., None], cover]), columns + across, rows + down, cv2.INTER_LINEAR)
    layer = _blurred(layer, chance.uniform(0.45, 0.9))
    return np.asarray((image * (1 - layer[..., 3:]) + layer[..., :3]).clip(0, 255), np.uint8)


def _blank(size: Size) -> Plane:
    return np.zeros(size[::-1], np.uint8)


def _blurred(plane: NDArray[Any], sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma), np.float32)


def _piece(picture: Plane, size: Size, least: float, chance: random.Random) -> Floats:
    share = chance.uniform(least, 1)
    rows, columns = (max(2, int(side * share)) for side in picture.shape[:2])
    top, left = chance.randint(0, len(picture) - rows), chance.randint(0, picture.shape[1] - columns)
    piece = cv2.flip(picture[top : top + rows, left : left + columns], chance.randint(-1, 1))
    return np.asarray(cv2.resize(piece, size), np.float32)


def _ground(picture: Plane, size: Size, chance: random.Random) -> Floats:
    """A floor is mostly plainer than a photograph."""
    piece, contrast = _piece(picture, size, 0.4, chance), chance.choice((1, 1, 0.6, 0.3, 0.15))
    return contrast * piece + (1 - contrast) * np.float32(chance.uniform(30, 230))


def _detail(picture: Plane, size: Size, chance: random.Random) -> Floats:
    """Its fine structure, evened out to a spread of about 1."""
    grey = _piece(picture, size, 0.8, chance)[..., 1]
    detail = _blurred(grey, 0.7) - cv2.blur(grey, (11, 11))
    return np.asarray(detail / (cv2.blur(abs(detail), (21, 21)) + 2), np.float32)


def _pattern(picture: Plane, size: Size, chance: random.Random) -> Floats | None:
    """A factor on the colours of one figure, if its clothes are not plain."""
    if chance.random() < 0.6:
        return None
    return np.asarray((_piece(picture, size, 0.7, chance) / 120 + 0.1) ** chance.uniform(0.3, 0.9), np.float32)


def _mould(figure: Figure, focal: float, colours: Floats, nearness: Floats, pattern: Floats | None) -> None:
    """Round off each part, and keep it where it is nearest. `nearness` is in pixels."""
    for outline, colour, distance in zip(figure.outlines, figure.colours, figure.distances.tolist(), strict=True):
        left, top = np.maximum((outline.min(axis=0) >> SUBPIXEL_BITS) - 1, 0).tolist()
        right, bottom = np.maximum((outline.max(axis=0) >> SUBPIXEL_BITS) + 3, 0).tolist()
        region = np.s_[top:bottom, left:right]
        if not (mask := np.zeros(nearness[region].shape, np.uint8)).size:
            continue
        hull = cv2.convexHull(outline) - np.array([left << SUBPIXEL_BITS, top << SUBPIXEL_BITS], np.int32)
        cv2.fillConvexPoly(mask, hull, (1,), shift=SUBPIXEL_BITS)
        inward = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3), 60)
        height = np.sqrt(inward * (2 * inward.max() - inward)) - focal * np.log(distance)
        nearest = (mask > 0) & (height > nearness[region])
        nearness[region][nearest] = height[nearest]
        colours[region][nearest] = colour if pattern is None else pattern[region][nearest] * colour


def _lit(colours: Floats, nearness: Floats, creases: Floats, chance: random.Random) -> Floats:
    cover = (nearness > FAR).astype(np.float32)

    def smoothed(sigma: float) -> Floats:
        return _blurred(nearness * cover, sigma) / (_blurred(cover, sigma) + np.float32(1e-6))

    surface = smoothed(chance.uniform(0.7, 1.5)) + chance.uniform(0.05, 0.8) * creases
    down, across = (slope.clip(-2, 2) for slope in np.gradient(surface))
    facing = (1 + chance.gauss(0, 0.6) * across + chance.gauss(0.2, 0.6) * down) / np.sqrt(1 + across**2 + down**2)
    ambient, sunken = chance.uniform(0.35, 0.85), (smoothed(5) - nearness).clip(0, 14) / 14
    light = (ambient + (1.25 - ambient) * facing.clip(0, 1.3)) * (1 - chance.uniform(0.1, 0.6) * sunken)
    return np.asarray((colours + chance.uniform(0, 25)) * light[..., None], np.float32)
