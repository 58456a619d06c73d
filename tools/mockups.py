"""Made-up foreground maps: people with holes, shadows and neighbours, and things that are not people."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.kernels import smoothing
from edge_tracker.tracking.boxes import Bounds

Map = NDArray[np.float32]
SHADE = 0.2
"""What the background kernel gives a change that light alone might explain."""


@dataclass
class Mockup:
    """A square canvas, three times `unit` across, with one subject about `unit` tall in the middle."""

    chance: np.random.Generator
    unit: float
    people: list[Bounds] = field(default_factory=list)
    things: list[Bounds] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.side = 2 * round(1.5 * self.unit)
        self.canvas = self.blank()

    def blank(self) -> Map:
        return np.zeros((self.side, self.side), np.float32)

    def between(self, low: float, high: float) -> float:
        return float(self.chance.uniform(low, high))

    def sometimes(self, share: float) -> bool:
        return self.between(0, 1) < share

    def noise(self, grain: float) -> Map:
        """Smooth noise of about unit spread, with features `grain` units across."""
        cells = int(np.clip(self.side / (grain * self.unit), 2, self.side))
        coarse = self.chance.standard_normal((cells, cells), np.float32)
        return np.asarray(cv2.resize(coarse, self.canvas.shape, interpolation=cv2.INTER_CUBIC), np.float32)

    def add(self, layer: Map) -> None:
        np.maximum(self.canvas, layer, out=self.canvas)

    def worn(self, mask: Map) -> Map:
        """A mask as a camera might find it: blurred outwards, with dull clothes and with holes."""
        result = np.clip(cv2.GaussianBlur(mask, (3, 3), self.between(0.3, 0.9)) * self.between(1.1, 3), 0, 1)
        if self.sometimes(0.5):
            inside = cv2.erode(mask, np.ones((3, 3), np.uint8))
            result *= 1 - (1 - SHADE) * inside * (self.noise(self.between(0.05, 0.4)) > self.between(-0.3, 1.5))
        if self.sometimes(0.55):
            result *= np.clip(3 * (self.between(0.7, 2.2) - self.noise(self.between(0.04, 0.3))), 0, 1)
        return np.asarray(result, np.float32)

    def shaded(self, mask: Map, foot: float) -> Map:
        """A shadow or reflection, which is darkest at the feet and fades."""
        rows = np.abs(np.arange(self.side, dtype=np.float32) - foot)[:, None] / self.unit
        strength = self.between(0.3, 1.4) * np.exp(-rows / self.between(0.1, 2)) + 0.15 * self.noise(0.06)
        levels = np.interp(strength, (0.15, 0.3, 0.65, 1.0), (0, SHADE, SHADE, 1))
        return np.asarray(cv2.blur(mask, (3, 3)) * levels, np.float32)

    def foreground(self) -> Plane:
        for _ in range(self.chance.integers(3)):
            specks = self.noise(self.between(0.04, 0.25)) > self.between(1.7, 3)
            self.add(specks * np.float32(self.chance.choice([SHADE, SHADE, 1])))
        result = np.empty(self.canvas.shape, np.uint8)
        smoothing.smooth((255 * self.canvas).astype(np.uint8), result)
        return result


def bounds_of(mask: Map) -> Bounds:
    left, top, width, height = cv2.boundingRect((mask > 0.4).view(np.uint8))
    return left, top, left + width, top + height


def _place(scene: Mockup, mask: Plane, corners: Sequence[tuple[float, float]]) -> Map:
    """`mask` with its top left, top right, bottom right and bottom left at `corners`."""
    tall = max(8, round(1.5 * scene.unit))
    small = cv2.resize(mask, (tall // 2, tall), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    source = np.array([(0, 0), (tall // 2, 0), (tall // 2, tall), (0, tall)], np.float32) - 0.5
    warp = cv2.getPerspectiveTransform(source, np.array(corners, np.float32) - 0.5)
    return np.asarray(cv2.warpPerspective(small, warp, scene.canvas.shape), np.float32)


def draw_people(scene: Mockup, level_views: Sequence[Plane], steep_views: Sequence[Plane]) -> None:
    steep = scene.sometimes(0.3)
    silhouettes = steep_views if steep else level_views
    lean, slope = scene.between(-0.1, 0.1), scene.between(0, 0.2 if steep else 1)
    cast = (scene.between(-1, 1), scene.between(-0.3, 0.5)) if scene.sometimes(0.5) else (0, scene.between(0.6, 1))
    has_shadow, middle = scene.sometimes(0.6), scene.side / 2
    for index in range(scene.chance.choice([1, 1, 1, 2, 2, 3, 4])):
        mask = silhouettes[int(scene.chance.integers(len(silhouettes)))][:, :: scene.chance.choice([-1, 1])]
        depth = scene.between(-0.7, 0.4) * scene.between(0, 1) * (index > 0)
        apart = scene.between(0.3, 0.8) if steep else scene.between(0.1, 0.6)
        x = middle + scene.unit * (index > 0) * apart * (-1) ** index * (1 + 0.5 * (index > 2))
        foot = middle + scene.unit * (0.5 + depth)
        height = scene.unit * (1 + slope * depth) * scene.between(0.9, 1.1)
        half = height * min(1 if steep else 0.5, mask.shape[1] / mask.shape[0]) / 2 * scene.between(0.85, 1.15)
        top, head = half * scene.between(1, 1.2), x + lean * height
        feet = [(x + half, foot), (x - half, foot)]
        body = _place(scene, mask, [(head - top, foot - height), (head + top, foot - height), *feet])
        if scene.sometimes(0.1):
            body[round(foot - height * scene.between(0.1, 0.4)) :] = 0  # behind furniture
        elif has_shadow:
            tip, end = x + cast[0] * height, foot + (cast[1] + math.copysign(0.08, cast[1])) * height
            scene.add(scene.shaded(_place(scene, mask, [(tip - top, end), (tip + top, end), *feet]), foot))
        scene.people.append(bounds_of(body))
        if scene.sometimes(0.25):  # a bag, or an arm held out
            centre = round(x + scene.between(-0.25, 0.25) * height), round(foot - scene.between(0.25, 0.75) * height)
            axes = round(height * scene.between(0.05, 0.17)), round(height * scene.between(0.03, 0.1))
            cv2.ellipse(body, centre, axes, scene.between(0, 180), 0, 360, (1,), -1)
        if scene.sometimes(0.15):  # a shadow on the wall behind
            beside = np.roll(body, round(scene.between(-0.3, 0.3) * height), axis=1)
            scene.add(scene.shaded(beside, foot - height / 2).clip(0, 0.45))
        scene.add(scene.worn(body))


def _polygon(scene: Mockup, mask: Map, points: Sequence[tuple[float, float]] | NDArray[np.float64]) -> None:
    """Fill a polygon given in units from the centre."""
    cv2.fillPoly(mask, [np.rint(16 * (np.array(points) * scene.unit + scene.side / 2)).astype(np.int32)], (1,), shift=4)


def _car(scene: Mockup, mask: Map) -> None:
    half, waist, skew = scene.between(0.33, 1.0), scene.between(-0.25, 0.1), scene.between(-0.25, 0.25)
    roof, wheel = half * scene.between(0.55, 1), scene.between(0.35, 0.5)
    side = [(roof - 0.08, -0.5), (roof, -0.42), (half, waist), (half, 0.4), (half - 0.06, 0.5), (half - 0.2, wheel)]
    outline = [(x - skew * y, y) for x, y in side + [(-x, y) for x, y in reversed(side)]]
    _polygon(scene, mask, outline)
    if scene.sometimes(0.5):
        _polygon(scene, mask, np.array(outline) * (1, 0.6) + (scene.between(-0.35, 0.35), 0.22))
    if scene.sometimes(0.35):  # another behind it
        offset = scene.between(-1, 1), scene.between(-0.9, -0.3)
        _polygon(scene, mask, np.array(outline) * scene.between(0.6, 1) + offset)


def _animal(scene: Mockup, mask: Map) -> None:
    half, back, belly = scene.between(0.22, 0.7), scene.between(-0.3, -0.05), scene.between(0.05, 0.3)
    _polygon(scene, mask, [(-half, back + 0.05), (0, back), (half, back), (half, belly - 0.05), (-half, belly)])
    for leg in (-half, 0.12 - half, half - 0.2, half - 0.07):
        hoof = leg + scene.between(-0.12, 0.12)
        _polygon(scene, mask, [(leg, back + 0.1), (leg + 0.1, back + 0.1), (hoof + 0.03, 0.5), (hoof, 0.5)])
    x, y = half + scene.between(0, 0.25), scene.between(-0.5, 0.3)
    _polygon(scene, mask, [(half - 0.2, back), (x - 0.08, y), (x + 0.15, y + 0.05), (x + 0.1, y + 0.15), (half, belly)])


def _animal_head_on(scene: Mockup, mask: Map) -> None:
    half, belly, head = scene.between(0.13, 0.25), scene.between(0.1, 0.3), scene.between(-0.25, 0.25)
    back = scene.between(-0.5, -0.2)
    _polygon(scene, mask, [(-half, back + 0.12), (0, back), (half, back + 0.12), (half, belly), (-half, belly)])
    _polygon(scene, mask, [(head - 0.15, -0.5), (head + 0.15, -0.5), (head + 0.05, -0.25), (0, 0), (head - 0.08, -0.3)])
    for leg in (-half, half - 0.08):
        hoof = scene.between(0.35, 0.5)
        _polygon(scene, mask, [(leg, 0), (leg + 0.08, 0), (0.8 * leg + 0.05, hoof), (0.8 * leg, hoof)])


def _slab(scene: Mockup, mask: Map) -> None:
    """A door, a box, a post or a patch of sun."""
    half = math.exp(scene.between(math.log(0.02), math.log(0.8)))
    corners = np.array([(-half, -0.5), (half, -0.5), (half, 0.5), (-half, 0.5)])
    _polygon(scene, mask, corners + scene.chance.normal(0, scene.between(0, 0.3) * half, (4, 2)))


def _lump(scene: Mockup, mask: Map) -> None:
    """A bag, a leaf or a bush."""
    down, across = (np.indices(mask.shape, np.float32) - scene.side / 2) / scene.unit
    reach = np.hypot((across - scene.between(-0.4, 0.4) * down) / scene.between(0.35, 0.9), down / 0.5)
    mask[reach + scene.between(0, 0.5) * scene.noise(scene.between(0.1, 0.6)) < 1] = 1


def _insect(scene: Mockup, mask: Map) -> None:
    """Close to the lens it is a smooth oval, as slim as a person but with no head. Far people are ovals too."""
    slimmest = 0.35 if scene.unit > 22 else 0.65
    oval = (scene.side / 2,) * 2, (scene.unit * scene.between(slimmest, 0.8), scene.unit), scene.between(-30, 30)
    cv2.ellipse(mask, oval, (1,), -1)


def _leaves(scene: Mockup, mask: Map) -> None:
    grain = scene.between(0.05, 0.8)
    mask[scene.noise(grain) + 0.5 * scene.noise(grain / 3) + 0.7 * scene.noise(1) > scene.between(0, 1.5)] = 1


THINGS: list[Callable[[Mockup, Map], None]] = [
    _car,
    _car,
    _car,
    _animal,
    _animal_head_on,
    _slab,
    _slab,
    _lump,
    _lump,
    _insect,
    _leaves,
]


def draw_thing(scene: Mockup) -> None:
    mask = scene.blank()
    THINGS[scene.chance.integers(len(THINGS))](scene, mask)
    mask = np.ascontiguousarray(mask[:, :: scene.chance.choice([-1, 1])])
    left, top, right, bottom = bounds_of(mask)
    if bottom - top > 2 * scene.unit:
        left, top, right, bottom = (scene.side / 2 + way * scene.unit / 2 for way in (-1, -1, 1, 1))
    scene.things.append((left, top, right, bottom))
    scene.add(scene.worn(mask) * np.float32(SHADE if scene.sometimes(0.05) else 1))
