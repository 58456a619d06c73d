"""Changes of light are nobody, and hide nobody."""

import pytest

from edge_tracker.scenes import Person, Route, Scene
from tests.situations import effects
from tests.situations.stage import across, assert_each_followed, lengths, play, wing

switches = pytest.mark.parametrize("levels", [(1.0, 0.5), (0.6, 1.2)], ids=["halved", "doubled"])
parts = pytest.mark.parametrize("part", [1.0, 0.5], ids=["whole", "half"])


@switches
@parts
def test_a_light_switch_in_an_empty_room_is_nobody(levels, part):
    assert play(Scene([], 9, effects=[effects.gain(*levels, at=3, part=part)])).ids == set()


@switches
@parts
def test_a_seated_person_stays_counted_through_a_light_switch(levels, part):
    route = Route(wing(-1, "left"), start=2).to((-1.5, -1)).wait(30)
    run = play(Scene([Person(route, postures=[(5, "sit")])], 16, effects=[effects.gain(*levels, at=9, part=part)]))
    assert run.head_counts(5) == {1}
    assert len(run.ids) == 1


@switches
@parts
def test_someone_who_enters_as_the_light_switches_is_counted_once(levels, part):
    run = play(Scene([Person(across(-1, start=2))], 11, effects=[effects.gain(*levels, at=3, part=part)]))
    assert len(run.ids) == 1
    assert run.counted().crossings == ["in"]


def test_night_mode_going_on_and_off_is_nobody():
    assert play(Scene([], 14, effects=[effects.during(3, 9, effects.infrared)])).ids == set()


@pytest.mark.parametrize("night", [(4, 99), (0, 4)], ids=["dusk", "dawn"])
def test_people_are_tracked_within_three_seconds_of_a_night_mode_switch(night):
    walker = Person(across(0, start=2, speed=1.0), look=1)
    run = play(Scene([walker], walker.route.end + 1, effects=[effects.during(*night, effects.infrared)]))
    assert run.followed(0, 7) == 1
    assert run.strays() == set()


@pytest.mark.parametrize("seconds", lengths(20, 600))
def test_an_empty_noisy_flickering_night_gives_no_event(seconds):
    assert play(Scene([], seconds, effects=[effects.infrared])).counted().events == []


CHANGES = {
    "dims in 1 s": (effects.gain(1.0, 0.55, at=5, over=1), 11),
    "brightens in 8 s": (effects.gain(0.6, 1.2, at=2, over=8), 12),
    "dims in 60 s": (effects.gain(1.0, 0.5, at=2, over=60), 64),
    "colour cast": (effects.gain(1.0, (0.75, 1.0, 1.2), at=5, over=0.5), 11),
    "cloud": (effects.sweeping_light(wide=0.45, tall=0.6, strength=-0.35, period=9), 12),
    "sun patch": (effects.sweeping_light(wide=0.15, tall=0.2, strength=0.4, period=9), 12),
    "headlights": (effects.sweeping_light(wide=0.07, tall=0.2, strength=0.6, period=4), 12),
}
changes = pytest.mark.parametrize(
    ("change", "seconds"),
    [pytest.param(*case, id=name, marks=[pytest.mark.long] * (case[1] > 30)) for name, case in CHANGES.items()],
)


@changes
def test_changing_light_is_nobody(change, seconds):
    assert play(Scene([], seconds, effects=[change])).ids == set()


@changes
def test_a_walker_is_followed_through_changing_light(change, seconds):
    walker = Person(across(-0.5, start=seconds / 2 - 3.5, leftwards=True), look=1)
    run = play(Scene([walker], seconds, effects=[change]))
    assert_each_followed(run)
    assert run.counted().crossings == ["out"]


FLOORS = {
    "shadow to the side": {"shadow": (1.0, 0.0)},
    "shadow towards the camera": {"shadow": (0.2, -1.0)},
    "shadow away from it": {"shadow": (-0.6, 0.8)},
    "reflection": {"shiny": True},
}


@pytest.mark.parametrize("floor", FLOORS)
def test_a_walker_with_a_shadow_or_reflection_is_one_track_and_one_crossing_each_way(floor):
    there = Person(across(-1, start=2))
    back = Person(across(-0.5, start=there.route.end, leftwards=True), look=1)
    run = play(Scene([there, back], back.route.end + 1, **FLOORS[floor]))
    assert_each_followed(run)
    assert run.counted().crossings == ["in", "out"]


def test_a_shadow_that_crosses_the_line_alone_counts_nothing():
    route = Route(wing(-1, "left"), start=2).to((-0.6, -1)).wait(2).to(wing(-1, "left"))
    run = play(Scene([Person(route)], route.end + 1, shadow=(1.2, 0.0)))
    assert_each_followed(run)
    assert run.counted().crossings == []


def test_a_reflection_that_crosses_the_line_alone_counts_nothing():
    route = Route(wing(2, "left"), start=2).to((-1, 2), (0, -0.5)).wait(1).to((1, 2), wing(2, "right"))
    run = play(Scene([Person(route)], route.end + 1, shiny=True))
    assert_each_followed(run)
    assert run.counted(line=[(0, 0.62), (1, 0.62)]).crossings == []


@pytest.mark.parametrize("fault", ["pumping", "bands"])
def test_flicker_is_nobody_and_hides_nobody(fault):
    run = play(Scene([Person(across(-1, start=4, speed=1.8))], 12, effects=[getattr(effects, fault)]))
    assert_each_followed(run)
    assert run.counted().crossings == ["in"]


def test_a_dark_room_at_high_gain_is_dark_and_not_covered():
    assert play(Scene([], 5, effects=[effects.during(3, 9, effects.high_gain_night)])).views(3.5) == {"dark"}
