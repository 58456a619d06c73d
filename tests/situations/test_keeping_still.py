"""People whom the background holds, people who do not move at all, and why tracks end."""

from dataclasses import replace

import cv2
import pytest

from edge_tracker.scenes import Person, Prop, Route, Scene, doorway
from edge_tracker.tracking.detection.network import Network
from edge_tracker.tracking.layers.shapes import ShapeModel
from tests.situations import effects
from tests.situations.stage import SIZE, across, lengths, play, still, wing


class Statue(Person):
    """Keeps quite still from `freezes` on."""

    freezes = 0.0

    def parts(self, seconds):
        return super().parts(min(seconds, self.freezes))


def sleeper():
    person = Statue(Route(wing(-1, "left"), start=1).to((0, -1)).wait(1e6), postures=[(4.6, "lie")])
    person.freezes = 6.5
    return person


@pytest.fixture
def asked(monkeypatch):
    """The pixels of each question put to the network."""
    pixels, ask = [], Network.ask
    monkeypatch.setattr(Network, "ask", lambda self, picture: pixels.append(picture.size // 3) or ask(self, picture))
    return pixels


@pytest.mark.parametrize("posture", ["stand", "sit"])
@pytest.mark.parametrize("dark_until", [0, 2], ids=["at the start", "when the light comes on"])
def test_someone_who_is_already_there_is_counted_and_leaves_no_ghost(posture, dark_until):
    route = Route((-1, -2), facing=-40).wait(8).to(wing(-2, "left"))
    person = Person(route, postures=[(-9, posture), (6.8, "stand")])
    run = play(Scene([person], 16, effects=[effects.during(-1, dark_until, effects.black)]))
    assert run.head_counts(dark_until + 3, 8) == {1}
    assert len(run.ids) == 1
    assert run.head_counts(run.leaves(0) + 1) == {0}


def test_a_mannequin_is_nobody_even_when_someone_walks_past_it():
    run = play(Scene([Person(across(-1.5, start=3), look=1), still(Statue, (0, -0.5))], 14))
    assert run.ids == set(run.ids_of(0))
    assert run.head_counts(run.leaves(0) + 1) == {0}


@pytest.mark.parametrize("seconds", lengths(20, 3600))
def test_a_sleeper_stays_counted_and_costs_the_network_nothing(seconds, asked):
    play(Scene([sleeper()], 12))
    settling = len(asked)
    run = play(Scene([sleeper()], seconds))
    assert run.head_counts(4) == {1}
    assert len(asked) == 2 * settling


def test_an_empty_view_is_shown_to_the_network_once(asked):
    play(Scene([], 10))
    assert len(asked) == 1


def test_a_sleeper_is_counted_again_as_soon_as_a_moved_camera_comes_back():
    zoomed = effects.during(9, 15, lambda image, _: cv2.resize(image[:108, 144:], SIZE))
    run = play(Scene([sleeper()], 18, effects=[zoomed]))
    assert "moved" in run.views(9, 15)
    assert (run.views(15.3), run.head_counts(15.3)) == ({"ok"}, {1})


def test_a_model_that_is_not_of_people_tracks_without_the_network(asked):
    box = Prop(across(-1, start=2), (0.45, 0.4, 1.6))
    run = play(Scene([box], 10), shape=replace(ShapeModel.load("overhead"), people=False))
    assert run.counted().crossings == ["in"]
    assert not asked


def test_a_view_from_above_counts_with_the_default_shape():
    run = play(doorway(5, ceiling=2.6))
    assert run.counted(line=[(0, 0.5), (1, 0.5)]).crossings[-3:] == ["in", "out", "in"]


ENDINGS = {
    "left": lambda: Scene([Person(across(-1, start=1, speed=2))], 8),
    "vanished": lambda: Scene([Person(Route(wing(-1, "left"), start=1).to((0, -1)))], 10),
    "interrupted": lambda: Scene([Person(across(-1, start=1))], 5, effects=[effects.during(4, 9, effects.black)]),
    "stopped": lambda: Scene([Person(across(-1, start=1))], 4),
}


@pytest.mark.parametrize("reason", ENDINGS)
def test_an_ended_track_says_why(reason):
    events = play(ENDINGS[reason]()).counted().events
    assert [event.reason for event in events if event.type == "track_ended"] == [reason]
