"""Films actors against a backdrop."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.scenes.backdrops import Room, Streets
from edge_tracker.scenes.camera import Camera, Point, Size
from edge_tracker.scenes.people import Person
from edge_tracker.scenes.solids import Actor, Figure, Solid
from edge_tracker.scenes.things import Vehicle
from edge_tracker.tracking.track import Box

Effect = Callable[[Plane, float], Plane]
"""Changes the picture taken at a time, before the sensor adds its noise."""

SIZE = (384, 288)
SHADOW_DARKNESS = 0.35
SHINE = 0.3
MIRROR = np.diag([1.0, 1.0, -1.0])
NOISE_MARGIN = 128


class Shot(NamedTuple):
    image: Plane
    """BGR."""
    seconds: float
    boxes: dict[int, Box]
    """The whole body of each person or vehicle in view, hidden or not, by its index among the actors."""


@dataclass
class Scene:
    actors: Sequence[Actor]
    seconds: float
    camera: Camera | Callable[[float], Camera] = field(default_factory=Camera)
    backdrop: Room | Streets = field(default_factory=Room)
    shadow: Point | None = None
    """Where the shadow of a point one metre up falls, from the ground beneath that point."""
    shiny: bool = False
    """Whether the floor reflects."""
    effects: Sequence[Effect] = ()
    noise: float = 2.0
    """The sensor's, in grey levels."""
    seed: int = 0

    def shots(self, size: Size = SIZE, rate: float = 10.0) -> Iterator[Shot]:
        return (self.shot(number / rate, size) for number in range(round(self.seconds * rate)))

    def shot(self, seconds: float, size: Size = SIZE) -> Shot:
        """The same moment always gives the same picture."""
        camera = self.camera(seconds) if callable(self.camera) else self.camera
        matrix = camera.matrix(size)
        solids = {
            index: Solid(actor, seconds)
            for index, actor in enumerate(self.actors)
            if actor.route.start <= seconds <= actor.route.end
        }
        far_to_near = sorted(solids, key=lambda index: -float(matrix[2] @ solids[index].base))
        image = _backdrop(self.backdrop, camera, size).copy()
        if self.shiny:
            _reflect(image, [solids[index].seen(camera, matrix, size, MIRROR) for index in far_to_near])
        if self.shadow:
            flatten = np.array([[1, 0, self.shadow[0]], [0, 1, self.shadow[1]], [0, 0, 0]])
            _darken(image, [solid.seen(camera, matrix, size, flatten) for solid in solids.values()])
        boxes = {}
        for index in far_to_near:
            if (figure := solids[index].seen(camera, matrix, size)).in_view(size):
                figure.paint(image)
                if isinstance(self.actors[index], Person | Vehicle):
                    boxes[index] = figure.box
        for effect in self.effects:
            image = effect(image, seconds)
        return Shot(self._with_noise(image, seconds), seconds, boxes)

    def _with_noise(self, image: Plane, seconds: float) -> Plane:
        # A window at a random place in one sheet of noise costs far less than fresh noise.
        chance, (height, width) = random.Random(f"{self.seed} {seconds:.4f}"), image.shape[:2]
        top, left = chance.randrange(NOISE_MARGIN), chance.randrange(NOISE_MARGIN)
        grain = _noise_sheet((width, height), self.noise)[top : top + height, left : left + width]
        return np.asarray(cv2.add(image, grain, dtype=cv2.CV_8U), np.uint8)


def silhouette(actor: Actor, camera: Camera, seconds: float, size: Size = SIZE) -> Plane:
    """The actor alone, white on black."""
    mask = np.zeros(size[::-1], np.uint8)
    Solid(actor, seconds).seen(camera, camera.matrix(size), size).paint(mask, (255,))
    return mask


def _reflect(image: Plane, figures: list[Figure]) -> None:
    mirrored = image.copy()
    for figure in figures:
        figure.paint(mirrored)
    cv2.addWeighted(image, 1 - SHINE, cv2.blur(mirrored, (3, 3)), SHINE, 0, dst=image)


def _darken(image: Plane, figures: list[Figure]) -> None:
    light = np.full_like(image, 255)
    for figure in figures:
        figure.paint(light, (255 * (1 - SHADOW_DARKNESS),) * 3)
    cv2.multiply(image, cv2.blur(light, (3, 3)), dst=image, scale=1 / 255)


@lru_cache(maxsize=2)
def _backdrop(backdrop: Room | Streets, camera: Camera, size: Size) -> Plane:
    return backdrop.paint(camera, size)


@lru_cache(maxsize=2)
def _noise_sheet(size: Size, strength: float) -> NDArray[np.int8]:
    shape = (size[1] + NOISE_MARGIN, size[0] + NOISE_MARGIN, 3)
    return np.asarray(np.rint(strength * np.random.default_rng(0).standard_normal(shape, np.float32)), np.int8)
