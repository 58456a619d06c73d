"""Ready-made scenes. Each is empty of people for its first two seconds."""

from __future__ import annotations

import random

from edge_tracker.scenes.backdrops import Streets
from edge_tracker.scenes.camera import Camera
from edge_tracker.scenes.people import Person
from edge_tracker.scenes.routes import Route
from edge_tracker.scenes.scene import Scene
from edge_tracker.scenes.things import Vehicle

EMPTY_SECONDS = 2.0


def lobby() -> Scene:
    """Five people cross, pass each other and stop. Three go from left to right, and two the other way."""
    people = [
        Person(Route((-5.4, -0.4), start=2).to((5.4, -0.9)), look=0),
        Person(Route((6.6, 1.9), start=3.5, speed=1.4).to((-6.6, 1.2)), look=1, height=1.82),
        Person(Route((-4.4, -2.0), start=8).to((2.1, -1.3)).wait(6).to((5.0, -1.3)), look=3, height=1.66),
        Person(Route((7.2, 3.0), start=11).to((-1.5, 1.0), (-4.6, -1.6)), look=2),
        Person(Route((-7.2, 3.0), start=13.5, speed=1.5).to((7.4, 3.4)), look=4, height=1.7),
    ]
    return Scene(people, seconds=25, shadow=(0.35, 0.2))


def crowd(people: int, seconds: float = 30.0, seed: int = 0) -> Scene:
    """This many people walk in and wander about. The more there are, the higher the camera."""
    chance = random.Random(seed)
    camera = Camera(height=3.2 + 1.1 * people**0.5, tilt=38)
    walkers = []
    for look in range(people):
        entrance = camera.ground(chance.choice((-0.12, 1.12)), chance.uniform(0.35, 0.95))
        route = Route(entrance, start=EMPTY_SECONDS + chance.uniform(0, people**0.5), speed=chance.uniform(1.0, 1.6))
        while route.end < seconds:
            route.to(camera.ground(chance.uniform(0.05, 0.95), chance.uniform(0.35, 0.95)))
        walkers.append(Person(route, look=look, height=chance.uniform(1.55, 1.9)))
    return Scene(walkers, seconds, camera, seed=seed)


def doorway(people: int = 6, ceiling: float = 4.0, seed: int = 0) -> Scene:
    """Seen from straight above, people pass one at a time: the first goes down the picture, the next up, and so on."""
    chance = random.Random(seed)
    camera = Camera(height=ceiling, tilt=90, field=70)
    right, top = camera.ground(1, 0)
    walkers, start = [], EMPTY_SECONDS
    for look in range(people):
        x, y = chance.uniform(-0.3, 0.3) * right, (top + 0.7) * (-1) ** look
        route = Route((x, y), start=start, speed=chance.uniform(1.0, 1.4)).to((x + chance.uniform(-0.3, 0.3), -y))
        walkers.append(Person(route, look=look, height=chance.uniform(1.6, 1.85)))
        start = route.end + 1
    return Scene(walkers, start, camera, seed=seed)


def drone(seconds: float) -> Camera:
    """Looks straight down on the crossroads from 70 m, while it drifts and turns."""
    return Camera(height=70, tilt=90, aim=(0.6 * seconds - 5, 0.25 * seconds - 2), turn=1.2 * seconds - 8)


def traffic(vehicles: int = 8, seconds: float = 20.0, *, moving_camera: bool = True, seed: int = 0) -> Scene:
    """Four lanes of cars, about this many in view at a time."""
    chance = random.Random(seed)
    cars: list[Vehicle] = []
    for lane, speed in ((-5.2, 7.0), (-1.8, 9.0), (1.8, 8.5), (5.2, 6.5)):
        ahead, start = (1 if lane < 0 else -1), 0.0
        while start < seconds:
            route = Route((-58 * ahead, lane), start=start, speed=speed).to((58 * ahead, lane))
            cars.append(Vehicle(route, look=len(cars), length=chance.uniform(4, 5)))
            start += max(6.5, chance.uniform(0.8, 1.2) * 4 * 84 / vehicles) / speed
    return Scene(cars, seconds, drone if moving_camera else drone(0), Streets(), seed=seed)
