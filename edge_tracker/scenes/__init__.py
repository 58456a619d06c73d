"""Drawn scenes with known answers, for the demo, the benchmark and the tests.

The world is in metres: x to the right, y away from the camera, z up. The origin is the ground at the picture's centre.

    walker = Person(Route((-5, 0), start=2).to((0, 0)).wait(3).to((5, 1)))
    for shot in Scene([walker], seconds=14).shots(size=(384, 288), rate=10):
        shot.image, shot.seconds, shot.boxes
"""

from edge_tracker.scenes.backdrops import Room, Streets
from edge_tracker.scenes.camera import Camera
from edge_tracker.scenes.library import crowd, doorway, lobby, traffic
from edge_tracker.scenes.people import Person
from edge_tracker.scenes.routes import Route
from edge_tracker.scenes.scene import Scene, Shot, silhouette
from edge_tracker.scenes.things import Pet, Prop, Vehicle

__all__ = [
    "Camera",
    "Person",
    "Pet",
    "Prop",
    "Room",
    "Route",
    "Scene",
    "Shot",
    "Streets",
    "Vehicle",
    "crowd",
    "doorway",
    "lobby",
    "silhouette",
    "traffic",
]
