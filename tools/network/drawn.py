"""The project's drawn figures as training pictures: the views and postures that photographs seldom show."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.scenes import Camera, Person, Pet, Prop, Room, Route, Scene, Vehicle
from edge_tracker.scenes.camera import Size
from edge_tracker.scenes.people import HAIRS, SKINS, Outfit, Posture
from edge_tracker.scenes.solids import Actor, Part, Solid, shade
from edge_tracker.tracking.detection.network import ANIMAL, PERSON, VEHICLE
from tools.network.pictures import CROWD, Labelled

SIZE = 320, 240
MOMENT = 2.0
LEAST_SHOWING = 0.3
STEEP = 68


@dataclass(frozen=True)
class Photograph(Room):
    source: Labelled | None = None

    def paint(self, camera: Camera, size: Size) -> Plane:
        assert self.source
        return np.asarray(cv2.resize(self.source.picture, size), np.uint8)


class Stranger(Person):
    """In any clothes, mostly dull ones, and perhaps with a rucksack."""

    def parts(self, seconds: float) -> list[Part]:
        parts = super().parts(seconds)
        if self.postures or self.look % 4:
            return parts
        corners = [(-0.2, side, up * self.height, 0.09) for side in (-0.07, 0.07) for up in (0.6, 0.74)]
        return [*parts, Part(_colour(random.Random(-self.look - 1), 15, 120), corners)]

    @cached_property
    def _outfit(self) -> Outfit:
        chance = random.Random(self.look)
        shirt, trousers = _colour(chance, 10, chance.choice((70, 245))), _colour(chance, 10, chance.choice((70, 170)))
        hair = _colour(chance) if chance.random() < 0.15 else shade(chance.choice((*HAIRS, *HAIRS[:1] * 4)), 0.9)
        stripes = [shade(shirt, chance.uniform(0.8, 1)) for _ in range(4)]
        return Outfit(shirt, stripes, trousers, chance.choice(SKINS), hair)


@dataclass
class Shrub(Actor):
    """A heap of coloured blobs, so that being drawn is not enough to be a person."""

    look: int = 0

    def parts(self, seconds: float) -> list[Part]:
        chance, parts = random.Random(self.look), []
        colour, spread, size = _colour(chance), chance.uniform(0.1, 0.5), chance.uniform(0.03, 0.2)
        for _ in range(chance.randint(1, round(2 / size))):
            start = chance.gauss(0, spread), chance.gauss(0, spread), chance.uniform(0.1, 1.5), size
            end = start[0] + chance.gauss(0, 2 * size), start[1], start[2] + chance.gauss(0, 2 * size), size / 2
            parts.append(
                Part(
                    shade(colour, chance.uniform(0.5, 1.5)) if chance.random() < 0.7 else _colour(chance), [start, end]
                )
            )
        return parts


CLASSES: dict[type[Actor], int] = {Person: PERSON, Stranger: PERSON, Pet: ANIMAL, Vehicle: VEHICLE}


def draw_pictures(count: int, backdrops: Sequence[Labelled]) -> Iterator[Labelled]:
    """`backdrops` are photographs with nothing labelled in them."""
    chance = random.Random(0)
    rooms = [Room(seed=seed, depth=chance.uniform(3, 9), floor=_colour(chance, 110, 170)) for seed in range(8)]
    for number in range(count):
        tilt = chance.uniform(62, 90) if chance.random() < 0.5 else chance.uniform(8, 60)
        camera = Camera(height=chance.uniform(2.4, 6) if tilt > 30 else chance.uniform(1.6, 3.4), tilt=tilt, field=70)
        real = chance.random() < 0.65
        actors = _cast(camera, Stranger if real else Person, chance)
        backdrop = Photograph(source=chance.choice(backdrops)) if real else chance.choice(rooms)
        shadow = (chance.uniform(-0.9, 0.9), chance.uniform(-0.6, 0.6)) if chance.random() < 0.5 else None
        scene = Scene(actors, MOMENT, camera, backdrop, shadow, shiny=chance.random() < 0.2, noise=0)
        image, (boxes, mask) = scene.shot(MOMENT, SIZE).image, _visible_boxes(actors, camera)
        if real:
            image = _creased(image, mask, chance.choice(backdrops).picture, chance.uniform(0.2, 0.9))
        if chance.random() < 0.35:
            _scatter_leaves(image, mask, chance)
        rows = np.array(boxes, np.float32).reshape(-1, 5)
        yield Labelled(f"drawn-{number}", cv2.imencode(".jpg", image)[1].tobytes(), rows, tilt > STEEP)


def _scatter_leaves(image: Plane, figures: Plane, chance: random.Random) -> None:
    """Flat ellipses, alone and in clusters, wherever no figure is."""
    leafy = image.copy()
    for _ in range(chance.randint(1, 4)):
        x, y, size = chance.uniform(0, SIZE[0]), chance.uniform(0, SIZE[1]), chance.uniform(6, 32)
        colour = chance.choice((_colour(chance), (50, chance.randint(90, 150), 60)))
        for _ in range(chance.choice((1, 3, 15, 40))):
            leaf = (chance.gauss(x, size), chance.gauss(y, 1.3 * size)), (size, size / 2), chance.uniform(0, 180)
            cv2.ellipse(leafy, leaf, shade(colour, chance.uniform(0.5, 1.5)), cv2.FILLED, cv2.LINE_AA)
    np.copyto(image, leafy, where=figures[..., None] < 128)


def _creased(image: Plane, mask: Plane, photograph: Plane, strength: float) -> Plane:
    """Lay a photograph's detail over the figures, or flat colour alone would give them away."""
    grey = cv2.resize(photograph[..., 1], SIZE).astype(np.float32)
    detail = (grey - cv2.blur(grey, (17, 17)))[..., None] * strength * (mask[..., None] / 255)
    return np.asarray(cv2.GaussianBlur((image + detail * (0.3 + image / 200)).clip(0, 255), (0, 0), 0.6), np.uint8)


def _colour(chance: random.Random, least: int = 20, most: int = 220) -> tuple[int, ...]:
    grey = chance.randint(least, most)
    return tuple(min(255, max(0, grey + chance.randint(-30, 30))) for _ in range(3))


def _cast(camera: Camera, person: type[Person], chance: random.Random) -> list[Actor]:
    places: list[complex] = []
    near = chance.choice((0.3, 0.8))
    for _ in range(chance.randint(2, 16 if camera.tilt > STEEP else 9)):
        place = complex(*camera.ground(chance.random(), chance.uniform(0 if camera.tilt > 45 else 0.45, 1)))
        if places and chance.random() < 0.5:  # close company
            place = chance.choice(places) + complex(chance.uniform(-near, near), chance.uniform(-0.9, 0.9))
        if all(abs(place - other) > 0.45 for other in places):
            places.append(place)
    drift = chance.choice((1, -1, 1j, -1j)) * complex(1.2, chance.gauss(0, 0.3))  # most go one way
    return [_actor(place, drift, camera, person, chance) for place in places]


def _actor(place: complex, drift: complex, camera: Camera, person: type[Person], chance: random.Random) -> Actor:
    step = (drift if chance.random() < 0.6 else complex(chance.gauss(0, 0.8), chance.gauss(0, 0.8))) * MOMENT
    start, end = place - step, place + step
    walk = Route((start.real, start.imag), speed=abs(step) / MOMENT).to((end.real, end.imag))
    stand = Route((place.real, place.imag), facing=chance.uniform(0, 360)).wait(2 * MOMENT)
    look, height, kind = chance.randrange(10_000), chance.uniform(1.4, 1.95), chance.random()
    if kind < (0.62 if camera.tilt > STEEP else 0.45):
        return person(walk, look, height)
    if kind < 0.66:
        return person(stand, look, height, [(chance.uniform(-2, MOMENT), chance.choice(get_args(Posture)))])
    if kind < 0.8:
        return Pet(walk, chance.uniform(0.3, 0.9), _colour(chance))
    if kind < 0.88:
        return Shrub(stand, look)
    if kind < 0.9 and camera.tilt < 30:
        return Vehicle(walk, look)
    return Prop(stand, (chance.uniform(0.05, 1), chance.uniform(0.2, 1), chance.uniform(0.3, 2)), _colour(chance))


def _visible_boxes(actors: list[Actor], camera: Camera) -> tuple[list[tuple[int, ...]], Plane]:
    """With the mask of all the actors."""
    matrix, hidden, boxes = camera.matrix(SIZE), np.zeros(SIZE[::-1], np.uint8), list[tuple[int, ...]]()
    solids = [(Solid(actor, MOMENT), CLASSES.get(type(actor))) for actor in actors]
    for solid, kind in sorted(solids, key=lambda pair: float(matrix[2] @ pair[0].base)):
        figure, mask = solid.seen(camera, matrix, SIZE), np.zeros_like(hidden)
        if figure.in_view(SIZE):
            figure.paint(mask, (255,))
        showing = ((mask > 127) & (hidden < 128)).view(np.uint8)
        x, y, width, height = cv2.boundingRect(showing)
        if kind is not None and width:
            enough = showing.sum() > LEAST_SHOWING * max((mask > 127).sum(), 0.4 * figure.box.width * figure.box.height)
            boxes.append((x, y, x + width, y + height, kind if enough else CROWD))
        hidden |= mask
    return boxes, hidden
