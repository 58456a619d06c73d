"""Lines and zones, counted from what the tracker sees."""

import math

import numpy as np
import pytest

from edge_tracker.config import validate_config
from edge_tracker.errors import InputError
from edge_tracker.scenes import Camera, Person, Prop, Route, Scene
from tests.situations import effects
from tests.situations.stage import CAMERA, SIZE, across, assert_each_followed, lengths, play, still, wing

RIGHT_HALF = [(0.5, 0), (1, 0), (1, 1), (0.5, 1)]


@pytest.fixture(scope="module")
def one_walker():
    """Passes from left to right through the picture's centre."""
    return play(Scene([Person(across(0, start=2))], 12))


@pytest.mark.parametrize("seconds", lengths(12, 60))
@pytest.mark.parametrize(("way_out", "crossings"), [("right", ["in"]), ("left", [])], ids=["goes on", "turns back"])
def test_loitering_on_a_line_counts_only_the_outcome(way_out, crossings, seconds):
    route, sway = Route(wing(-1, "left"), start=2).to((0, -1)), 0.1 * 1.75
    for _ in range(seconds // 2):
        route.to((sway, -1), (-sway, -1), speed=2 * sway, turning=False)
    route.to(wing(-1, way_out))
    run = play(Scene([Person(route)], route.end + 1))

    assert_each_followed(run)
    counted = run.counted(zone=RIGHT_HALF)
    assert counted.crossings == crossings
    assert counted.zone_events.count("zone_entered") in {len(crossings), 1}


def test_a_pass_and_return_is_one_in_and_one_out_under_one_id():
    route = Route(wing(-1, "left"), start=2).to((1.5, -1)).wait(0.5).to(wing(-1, "left"))
    run = play(Scene([Person(route)], route.end + 1))
    assert_each_followed(run)
    assert run.counted().crossings == ["in", "out"]


@pytest.mark.parametrize("line", [[(0.5, 1), (0.5, 0.6)], [(0.5, 0.4), (0.5, 0)]], ids=["nearer", "further"])
def test_passing_beyond_the_end_of_a_line_counts_nothing(one_walker, line):
    assert one_walker.counted().crossings == ["in"]
    assert one_walker.counted(line=line).crossings == []


@pytest.mark.parametrize("degrees", [25, 60, 90, 120, 155, 205, 240, 270, 300, 335])
def test_direction_is_right_at_every_angle(one_walker, degrees):
    right, up = 0.3 * math.cos(math.radians(degrees)), 0.3 * math.sin(math.radians(degrees))
    line = [(0.5 - right, 0.5 + up), (0.5 + right, 0.5 - up)]
    assert one_walker.counted(line=line).crossings == ["in" if up > 0 else "out"]


def test_a_mirrored_picture_reverses_the_direction():
    run = play(Scene([Person(across(0, start=2))], 12, effects=[effects.mirrored]))
    assert run.counted().crossings == ["out"]


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_line_near_the_edge_counts(one_walker, share):
    assert one_walker.counted(line=[(share, 1), (share, 0)]).crossings == ["in"]


@pytest.mark.parametrize("share", [0.005, 0.03, 0.06, 0.94, 0.97, 0.995])
def test_a_line_at_the_very_edge_counts_or_the_config_says_why_not(one_walker, share):
    line = [(share, 1), (share, 0)]
    if one_walker.counted(line=line).crossings != ["in"]:
        with pytest.raises(InputError, match="edge"):
            validate_config({"lines": {"door": {"points": line}}})


@pytest.mark.parametrize("offset", [-0.5, 0, 0.5])
def test_a_track_that_breaks_on_the_line_keeps_its_id_and_crosses_once(offset):
    empty, breaks = Scene([], 1, noise=0).shot(0, SIZE).image, 2 - wing(0, "left")[0] / 1.3 + offset
    vanishing = effects.during(breaks - 0.5, breaks + 0.5, lambda *_: empty)
    run = play(Scene([Person(across(0, start=2))], 9, effects=[vanishing]))
    assert run.head_counts(breaks - 0.5, breaks + 0.6) == {0, 1}
    assert len(run.ids) == 1
    assert run.counted().crossings == ["in"]


def test_a_figure_seen_for_two_frames_counts_nothing():
    flash = Person(Route((-0.4, -1), start=2.99, speed=6).to((0.4, -1)))
    assert play(Scene([flash], 6)).counted().events == []


def test_two_abreast_count_two():
    pair = [Route((x - 9, 4 + 2 * x), start=2).to((x, 4 + 2 * x)).wait(0.6 - x).to((x, -6)) for x in (-0.32, 0.32)]
    run = play(Scene([Person(route, look=look) for look, route in enumerate(pair)], pair[1].end + 1))
    assert run.counted(line=[(0, 0.65), (1, 0.65)]).crossings == ["in", "in"]


def under_a_door_camera(ceiling, *passes):
    """Each pass is what comes through together: offsets to the side, and for each a person's look or a suitcase."""
    camera, actors, start = Camera(height=ceiling, tilt=90, field=70), [], 2
    far = camera.ground(0, 0)[1] + 0.7
    for together in passes:
        for x, look in together.items():
            route = Route((x, far), start=start).to((x, -far))
            actors.append(Prop(route, (0.45, 0.22, 0.6), (40, 40, 110)) if look == "case" else Person(route, look))
        start = route.end + 0.5
    run = play(Scene(actors, start + 1, camera), shape="overhead", rate=15)
    return run.counted(line=[(0, 0.5), (1, 0.5)]).crossings


@pytest.mark.parametrize(("ceiling", "gap"), [(4.5, 0.65), (7, 0.65)])
def test_two_abreast_seen_from_above_count_two(ceiling, gap):
    assert under_a_door_camera(ceiling, {0.1: 7}, {-gap / 2: 0, gap / 2: 1}) == ["in"] * 3


def test_someone_with_a_suitcase_seen_from_above_counts_one():
    assert under_a_door_camera(4.5, {0.1: 7}, {0: 0, 0.42: "case"}) == ["in"] * 2


def test_two_abreast_seen_from_the_side_count_two():
    pair = [Person(Route((-5.5, y), start=2).to((5.5, y)), look=look) for look, y in enumerate((-1.2, -1.9))]
    assert play(Scene(pair, 12, Camera(height=5.5, tilt=50))).counted().crossings == ["in", "in"]


def test_three_in_close_file_count_three():
    gap = 0.5 * 1.75 / 1.3
    run = play(Scene([Person(across(-1, start=2 + gap * look), look=look) for look in range(3)], 13))
    assert run.counted().crossings == ["in"] * 3
    assert_each_followed(run)


@pytest.mark.parametrize("rate", [5, 30])
def test_a_runner_counts_once(rate):
    run = play(Scene([Person(across(-1, start=2, speed=4))], 6), rate=rate)
    assert run.counted().crossings == ["in"]
    assert len(run.ids) == 1


class Door(Route):
    """The leaf of a door in the wall at y = 1, hinged at x = -0.45. It swings towards the camera at each time given."""

    def __init__(self, openings):
        super().__init__((0, 0))
        self.end, self.openings = math.inf, np.array(openings)

    def opened(self, seconds):
        return float(np.clip(2 - np.abs(seconds - self.openings - 2).min(), 0, 1))

    def heading(self, seconds):
        return -math.radians(100) * self.opened(seconds)

    def place(self, seconds):
        return -0.45 + 0.45 * math.cos(self.heading(seconds)), 1 + 0.45 * math.sin(self.heading(seconds))

    def daylight(self, image, seconds):
        spill = [CAMERA.share(*corner) for corner in ((-0.45, 1), (0.45, 1), (1.6, -2.5), (-0.3, -2.5))]
        return effects.lit_area(image, spill, 1 + 0.45 * self.opened(seconds), 1 + 0.1 * self.opened(seconds))


def through_the_door(openings, people):
    door = Door(openings)
    walls = [still(Prop, (x, 1.02), size=(6.1, 0.04, 2.9), colour=(226, 232, 236)) for x in (-3.5, 3.5)]
    leaf = Prop(door, size=(0.9, 0.05, 2.05), colour=(60, 92, 140))
    run = play(Scene([*people, *walls, leaf], openings[-1] + 8, effects=[door.daylight]))
    return run, run.counted(line=[(0.2, 0.56), (0.8, 0.56)])


@pytest.mark.parametrize("openings", lengths(3, 20))
def test_a_door_that_opens_for_nobody_counts_nothing(openings):
    run, counted = through_the_door([2 + 6 * number for number in range(openings)], [])
    assert counted.crossings == []
    assert run.ids == set()


@pytest.mark.parametrize("openings", lengths(2, 20))
def test_each_person_through_a_door_is_one_crossing(openings):
    way = [(1.3, 1.6), (0.05, 1.6), (0.1, -2), wing(-2.5, "right")]
    times, people = [3 + 10 * number for number in range(openings)], []
    for number, opens in enumerate(times):
        first, *rest = way[:: (-1) ** number]
        people.append(Person(Route(first, start=opens + (-3 if number % 2 else 0.3)).to(*rest), number))
    _, counted = through_the_door(times, people)
    assert counted.crossings == ["in", "out"] * (openings // 2)
