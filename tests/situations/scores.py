"""Scores on drawn scenes, which `test_scores.py` holds. After a gain: python -m tests.situations.scores"""

import json
import random
from pathlib import Path

from edge_tracker.scenes import Camera, Person, Pet, Prop, Route, Scene, crowd, doorway, lobby, traffic
from tests.situations.stage import across, play, still

STORED = Path(__file__).with_suffix(".json")


def waiting_room():
    """Three are there from the start, and a fourth walks through."""
    places = {(-2.2, -1): "sit", (0.2, 0.5): "stand", (2, -1.6): "sit"}
    people = [
        Person(Route(place, facing=-60).wait(99), look, postures=[(-9, posture), (6 + look, "bend"), (8, posture)])
        for look, (place, posture) in enumerate(places.items())
    ]
    return Scene([*people, Person(across(-2.6, start=5), 3), still(Prop, (-1, 2), size=(0.5, 0.4, 1.7))], 16)


def luggage():
    """A tall case is wheeled through on its own, and a dog follows a walker."""
    case = Prop(across(-2, start=2, leftwards=True), (0.45, 0.3, 1.3), (40, 40, 110))
    return Scene([Person(across(0, start=3)), Pet(across(-1, start=4.5), 0.7), case], 13)


def rush():
    """From straight above, twelve come through in close file."""
    camera, chance = Camera(height=3.6, tilt=90, field=70), random.Random(0)
    far, lanes = camera.ground(0, 0)[1] + 0.7, [0.3 * (-1) ** look + chance.uniform(-0.1, 0.1) for look in range(12)]
    routes = [Route((x, far), start=2 + 0.4 * look, speed=1).to((x, -far)) for look, x in enumerate(lanes)]
    return Scene([Person(route, look) for look, route in enumerate(routes)], routes[-1].end + 1, camera)


SCENES = {
    "lobby": (lobby, {}),
    "crowd": (lambda: crowd(10, seconds=16), {}),
    "waiting room": (waiting_room, {}),
    "luggage": (luggage, {}),
    "doorway": (lambda: doorway(4), {"shape": "overhead"}),
    "doorway with the default shape": (lambda: doorway(4, ceiling=3), {}),
    "rush": (rush, {"shape": "overhead"}),
    "traffic": (lambda: traffic(8, seconds=12), {"shape": "vehicle", "moving_camera": True}),
}


def score(name):
    """Misses and false tracks in % of the true boxes, and the ids beyond one for each actor."""
    scene, options = SCENES[name]
    run = play(scene(), **options)
    actors = {actor for moment in run.moments for actor in moment.truth}
    shown = [actor in moment.matches for actor in actors for moment in run.in_view(actor)]
    false = sum(len(moment.tracks) - len(moment.matches) for moment in run.moments)
    return {
        "missed": round(100 * shown.count(False) / len(shown), 1),
        "false": round(100 * false / len(shown), 1),
        "id_switches": sum(len(run.ids_of(actor)[1:]) for actor in actors),
    }


if __name__ == "__main__":
    STORED.write_text(json.dumps({name: score(name) for name in SCENES}, indent=2) + "\n")
