import numpy as np
import pytest

from edge_tracker import Frame, Tracker
from edge_tracker.counting import Line
from edge_tracker.scenes import Camera, Person, Room, Route, Scene, doorway
from edge_tracker.setup.advice import Adviser
from tests.situations import effects
from tests.situations.stage import SIZE


def walk(**options):
    return Scene([Person(Route((-5, 0), start=1).to((5, 0)))], 7, **options)


def watched(scene, shape="upright"):
    tracker = Tracker(shape)
    adviser = Adviser(tracker)
    for image, seconds, _ in scene.shots(SIZE):
        frame = Frame.from_bgr(image, seconds)
        adviser.watch(frame, tracker.update(frame))
    return adviser


@pytest.mark.parametrize(("scene", "shape"), [(walk(), "upright"), (doorway(3), "overhead")])
def test_a_good_view_needs_no_advice(scene, shape):
    adviser = watched(scene, shape)
    assert adviser.has_seen_enough
    assert list(adviser.advice({"door": Line([(0, 0.6), (1, 0.6)])})) == []


@pytest.mark.parametrize(
    ("scene", "shape", "words"),
    [
        (walk(camera=Camera(height=12), backdrop=Room(depth=20)), "upright", "too small"),
        (doorway(3), "upright", "People from above"),
        (walk(), "overhead", "People from the side"),
        (walk(effects=[lambda image, _: np.ascontiguousarray(np.rot90(image))]), "upright", "turn it"),
        (walk(effects=[lambda image, _: np.ascontiguousarray(np.rot90(image, 2))]), "upright", "upside down"),
        (walk(effects=[effects.gain(0.2, 0.2, at=0)]), "upright", "dark"),
        (walk(effects=[effects.black]), "upright", "dark"),
    ],
)
def test_a_poor_view_gets_the_one_piece_of_advice_that_helps(scene, shape, words):
    [advice] = watched(scene, shape).advice({})
    assert words in advice


def test_a_line_too_near_the_edge_is_named_but_one_that_only_ends_there_is_not():
    lines = {"mat": Line([(0.2, 0.95), (0.8, 0.95)]), "hall": Line([(0.5, 0), (0.5, 1)])}
    [advice] = watched(walk()).advice(lines)
    assert "“mat” is too near the edge" in advice
