"""The project's drawn figures as training pictures: the views and postures that photographs seldom show."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import get_args

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.scenes import Camera, Person, Pet, Prop, Room, Route, Scene, Vehicle
from edge_tracker.scenes.people import Posture
from edge_tracker.scenes.solids import Actor, Solid, shade
from edge_tracker.tracking.detection.network import ANIMAL, PERSON, VEHICLE
from tools.network.actors import Chair, Shrub, Stranger, any_colour
from tools.network.lighting import photograph
from tools.network.pictures import CROWD, Labelled

SIZE = 320, 240
MOMENT = 2.0
LEAST_SHOWING = 0.3
STEEP = 68
LIFELIKE_SHARE = 0.78
"""The rest are flat, as in the demo and the tests."""
CLASSES: dict[type[Actor], int] = {Person: PERSON, Stranger: PERSON, Pet: ANIMAL, Vehicle: VEHICLE}


def draw_pictures(count: int, backdrops: Sequence[Labelled]) -> Iterator[Labelled]:
    """`backdrops` are photographs with nothing labelled in them."""
    chance = random.Random(0)
    rooms = [Room(seed=seed, depth=chance.uniform(3, 9), floor=any_colour(chance, 110, 170)) for seed in range(8)]
    for number in range(count):
        lifelike = chance.random() < LIFELIKE_SHARE
        camera = _camera(chance, from_above=chance.random() < (0.7 if lifelike else 0.45))
        actors = _cast(camera, Stranger if lifelike else Person, chance)
        if lifelike:
            photographs = [chance.choice(backdrops).picture for _ in range(4)]
            image = photograph([Solid(actor, MOMENT) for actor in actors], camera, SIZE, photographs, chance)
        else:
            shadow = (chance.uniform(-0.9, 0.9), chance.uniform(-0.6, 0.6)) if chance.random() < 0.5 else None
            scene = Scene(actors, MOMENT, camera, chance.choice(rooms), shadow, shiny=chance.random() < 0.2, noise=0)
            image = scene.shot(MOMENT, SIZE).image
        boxes, mask = _visible_boxes(actors, camera)
        if chance.random() < (0.1 if lifelike else 0.4):
            _scatter_leaves(image, mask, chance)
        rows = np.array(boxes, np.float32).reshape(-1, 5)
        yield Labelled(f"drawn-{number}", cv2.imencode(".jpg", image)[1].tobytes(), rows, camera.tilt > STEEP)


def _camera(chance: random.Random, *, from_above: bool) -> Camera:
    tilt = chance.uniform(58, 90) if from_above else chance.uniform(8, 58)
    height = 2.4 + 3 * chance.random() ** 2 if tilt > 30 else chance.uniform(1.6, 3.4)
    return Camera(height=height, tilt=tilt, field=chance.uniform(60, 95 if height < 3.5 else 70))


def _scatter_leaves(image: Plane, figures: Plane, chance: random.Random) -> None:
    """Flat ellipses, alone and in clusters, wherever no figure is."""
    leafy = image.copy()
    for _ in range(chance.randint(1, 4)):
        x, y, size = chance.uniform(0, SIZE[0]), chance.uniform(0, SIZE[1]), chance.uniform(6, 32)
        colour = chance.choice((any_colour(chance), (50, chance.randint(90, 150), 60)))
        for _ in range(chance.choice((1, 3, 15, 40))):
            leaf = (chance.gauss(x, size), chance.gauss(y, 1.3 * size)), (size, size / 2), chance.uniform(0, 180)
            cv2.ellipse(leafy, leaf, shade(colour, chance.uniform(0.5, 1.5)), cv2.FILLED, cv2.LINE_AA)
    np.copyto(image, leafy, where=figures[..., None] < 128)


def _cast(camera: Camera, person: type[Person], chance: random.Random) -> list[Actor]:
    places: list[complex] = []
    near, from_above = chance.choice((0.3, 0.8)), camera.tilt > 55
    for _ in range(chance.randint(2, 14 if from_above else 9)):
        # From above, heads lean outwards, so those with their feet near the edge are mostly out of the picture.
        across, down = chance.uniform(0.22, 0.78), chance.uniform(0.28 if from_above else 0.5, 0.85)
        place = complex(*camera.ground(across, down))
        if places and chance.random() < 0.5:  # close company
            place = chance.choice(places) + complex(chance.uniform(-near, near), chance.uniform(-0.9, 0.9))
        if all(abs(place - other) > 0.42 for other in places):
            places.append(place)
    drift = chance.choice((1, -1, 1j, -1j)) * complex(1.2, chance.gauss(0, 0.3))  # most go one way
    return [_actor(place, drift, camera, person, chance) for place in places]


def _actor(place: complex, drift: complex, camera: Camera, person: type[Person], chance: random.Random) -> Actor:
    step = (drift if chance.random() < 0.6 else complex(chance.gauss(0, 0.8), chance.gauss(0, 0.8))) * MOMENT
    start, end = place - step, place + step
    walk = Route((start.real, start.imag), speed=abs(step) / MOMENT).to((end.real, end.imag))
    stand = Route((place.real, place.imag), facing=chance.uniform(0, 360)).wait(2 * MOMENT)
    look, height, kind = chance.randrange(10_000), chance.uniform(1.4, 1.95), chance.random()
    if kind < (0.64 if camera.tilt > STEEP else 0.5):
        return person(walk, look, height)
    if kind < 0.72:
        return person(stand, look, height, [(chance.uniform(-2, MOMENT), chance.choice(get_args(Posture)))])
    if kind < 0.8:
        return Pet(walk, chance.uniform(0.3, 0.9), any_colour(chance))
    if kind < 0.85:
        return Shrub(stand, look)
    if kind < 0.92:
        return Chair(stand, look)
    if kind < 0.94 and camera.tilt < 30:
        return Vehicle(walk, look)
    return Prop(stand, (chance.uniform(0.05, 1), chance.uniform(0.2, 1), chance.uniform(0.3, 2)), any_colour(chance))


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
