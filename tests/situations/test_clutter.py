"""Weather, animals and an unsteady camera."""

import pytest

from edge_tracker.scenes import Camera, Person, Pet, Prop, Route, Scene
from tests.situations import effects
from tests.situations.stage import CAMERA, across, assert_each_followed, lengths, play, wing


@pytest.mark.parametrize("seconds", lengths(15, 600))
@pytest.mark.parametrize("clutter", ["rain", "snow", "insects", "web", "leaves", "screen", "clock", "shake"])
def test_clutter_in_an_empty_scene_is_nobody(clutter, seconds):
    assert play(Scene([], seconds, effects=[getattr(effects, clutter)])).ids == set()


def test_snow_is_nobody_from_above_either():
    assert play(Scene([], 15, effects=[effects.snow]), shape="overhead").ids == set()


@pytest.mark.parametrize("clutter", ["rain", "snow", "shake"])
def test_clutter_hides_nobody(clutter):
    run = play(Scene([Person(across(-1, start=4))], 13, effects=[getattr(effects, clutter)]))
    assert_each_followed(run)
    assert run.counted().crossings == ["in"]


def test_an_ignore_mask_silences_its_area():
    far_side = [(0, 0), (1, 0), (1, 0.42), (0, 0.42)]
    run = play(
        Scene([Person(across(4, start=2, speed=1.8)), Person(across(-3, start=4), look=1)], 12), masks=[far_side]
    )
    assert len(run.ids) == 1
    assert run.followed(1) > 0.9


def test_a_walker_who_passes_through_an_ignore_mask_keeps_the_id():
    left, right = (CAMERA.share(x, -1)[0] for x in (-1.1, 1.1))
    run = play(Scene([Person(across(-1, start=2))], 11), masks=[[(left, 0), (right, 0), (right, 1), (left, 1)]])
    assert len(run.ids) == 1
    assert run.followed(0, 7.5) == 1


SMALL_MOVERS = {
    "dog": lambda start: Pet(across(-0.5, start=start), height=0.55),
    "cat near the lens": lambda start: Pet(across(-3.6, start=start, speed=0.8), height=0.35),
    "dog coming closer": lambda start: Pet(Route(wing(1, "left"), start=start).to((0, 1), (0.2, -5)), height=0.55),
    "robot vacuum": lambda start: Prop(across(-3, start=start, speed=0.5), (0.35, 0.35, 0.1), (40, 40, 40)),
}


@pytest.mark.parametrize("mover", SMALL_MOVERS)
@pytest.mark.parametrize("adults", [0, 1], ids=["first", "after an adult"])
def test_a_small_mover_is_nobody(mover, adults):
    people = [Person(Route(wing(2, "left"), start=2).to(wing(-3, "right")))][:adults]
    small = SMALL_MOVERS[mover](2 + 9 * adults)
    assert len(play(Scene([*people, small], small.route.end)).ids) == adults


@pytest.mark.parametrize("adults", [0, 2], ids=["first", "after adults"])
def test_a_child_is_counted(adults):
    people = [Person(across(y, start=2 + look), look=look) for look, y in enumerate((1.5, -2.5)[:adults])]
    child = Person(across(-1, start=2 + 4 * adults), look=2, height=0.6 * 1.75)
    run = play(Scene([*people, child], child.route.end + 1))
    assert_each_followed(run)
    assert run.counted().crossings == ["in"] * (adults + 1)


def test_a_knocked_camera_is_reported_counts_nothing_and_recovers_within_ten_seconds():
    post = Prop(Route((-0.25, -1)).wait(99), size=(0.4, 0.3, 1.7))
    knocked = Camera(aim=CAMERA.ground(0.55, 0.5))
    walker = Person(across(-2, start=13, camera=knocked))
    run = play(Scene([walker, post], 21, lambda seconds: CAMERA if seconds < 3 else knocked))
    assert "moved" in run.views(3, 13)
    assert run.views(13) == {"ok"}
    assert_each_followed(run)
    assert run.counted().crossings == ["in"]


@pytest.mark.parametrize(("blindfold", "reasons"), [("covered", {"covered"}), ("black", {"dark", "covered"})])
def test_a_blind_camera_says_so_within_ten_seconds_and_recovers(blindfold, reasons):
    blind = effects.during(3, 16, getattr(effects, blindfold))
    run = play(Scene([Person(across(-1, start=26))], 34, effects=[blind]))
    assert run.views(13, 15.9) <= reasons
    assert run.views(26) == {"ok"}
    assert_each_followed(run)
