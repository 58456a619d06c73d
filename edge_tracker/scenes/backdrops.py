"""The ground and walls, as textures laid into the camera's perspective."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.scenes.camera import Camera, Floats, Size
from edge_tracker.scenes.solids import Colour, shade

TEXELS = 1024
"""The side of a texture, which repeats in every direction with the world's origin at its centre."""


@dataclass(frozen=True)
class Room:
    """A tiled floor, and a wall with windows `depth` metres beyond the picture's centre."""

    depth: float = 7.0
    floor: Colour = (146, 156, 164)
    seed: int = 0

    def paint(self, camera: Camera, size: Size) -> Plane:
        # Twice the size, because distant tiles would alias.
        double = 2 * size[0], 2 * size[1]
        matrix = camera.matrix(double)
        image = _lay(self._tiles, 19.2, matrix[:, [0, 1, 3]], double)
        skirting = int(camera.share(0, self.depth)[1] * double[1])
        if skirting > 0:
            upright = np.column_stack([matrix[:, 0], matrix[:, 2], matrix @ (0, self.depth, 0, 1)])
            image[:skirting] = _lay(self._wall, 10.24, upright, double)[:skirting]
        return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)

    @cached_property
    def _tiles(self) -> Plane:
        chance = np.random.default_rng(self.seed)
        light = np.kron(chance.normal(1, 0.035, (32, 32)), np.ones((TEXELS // 32, TEXELS // 32)))
        light[::32] = light[:, ::32] = 0.8
        return _mottled(light[..., None] * self.floor, chance, 3)

    @cached_property
    def _wall(self) -> Plane:
        wall = np.full((TEXELS, TEXELS, 3), (186.0, 196.0, 200.0))
        centimetres_up = wall[TEXELS // 2 :]
        centimetres_up[:90], centimetres_up[:12], centimetres_up[88:93] = (150, 146, 128), (92, 96, 100), 214
        for left in range(48, TEXELS, 256):
            centimetres_up[120:250, left : left + 160] = 112
            for pane in (left + 6, left + 83):
                centimetres_up[126:244, pane : pane + 71] = np.linspace((206, 204, 190), (232, 208, 172), 118)[:, None]
        return _mottled(wall, np.random.default_rng(self.seed), 2)


@dataclass(frozen=True)
class Streets:
    """Plots and trees between roads 14 m wide, which cross at the origin and every 80 m from it."""

    seed: int = 0

    def paint(self, camera: Camera, size: Size) -> Plane:
        return _lay(self._map, 160, camera.matrix(size)[:, [0, 1, 3]], size)

    @cached_property
    def _map(self) -> Plane:
        chance = np.random.default_rng(self.seed)
        land = np.full((TEXELS, TEXELS, 3), (84, 122, 104), np.uint8)
        for x, y, width, height in chance.integers((0, 0, 20, 20), (TEXELS, TEXELS, 80, 80), (260, 4)).tolist():
            roof = shade(((96, 112, 160), (150, 152, 150), (100, 146, 140))[x % 3], chance.uniform(0.7, 1.25))
            cv2.rectangle(land, (x, y), (x + width, y + height), roof, cv2.FILLED)
        for x, y, radius in chance.integers((0, 0, 6), (TEXELS, TEXELS, 16), (420, 3)).tolist():
            cv2.circle(land, (x, y), radius, shade((52, 90, 58), chance.uniform(0.7, 1.2)), cv2.FILLED)
        along = np.arange(TEXELS)
        from_road = np.abs((along + 256) % 512 - 256)
        for half_width, grey in ((56, 156), (45, 104)):
            land[from_road < half_width] = land[:, from_road < half_width] = grey
        dashes = np.outer(from_road < 2, (along % 40 < 18) & (from_road > 56))
        land[dashes | dashes.T] = 205
        return np.asarray(cv2.GaussianBlur(_mottled(land.astype(np.float64), chance, 5), (0, 0), 1), np.uint8)


def _mottled(colours: Floats, chance: np.random.Generator, strength: float) -> Plane:
    grain = sum(cv2.resize(chance.normal(0, strength, (cells, cells)), (TEXELS, TEXELS)) for cells in (24, 256))
    return np.asarray(np.clip(colours + np.atleast_3d(grain), 0, 255), np.uint8)


def _lay(texture: Plane, metres: float, plane_to_picture: Floats, size: Size) -> Plane:
    texel = metres / TEXELS
    warp = plane_to_picture @ np.array([[texel, 0, -metres / 2], [0, texel, -metres / 2], [0, 0, 1]])
    return np.asarray(cv2.warpPerspective(texture, warp, size, borderMode=cv2.BORDER_WRAP), np.uint8)
