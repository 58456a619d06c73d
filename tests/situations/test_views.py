"""One set of defaults serves every height, slant, picture size and frame rate."""

import pytest

from edge_tracker.scenes import Camera, Person, Room, Route, Scene, doorway
from tests.situations.stage import SIZE, across, assert_each_followed, play

ACROSS_THE_MIDDLE = [(0, 0.5), (1, 0.5)]


def size_on_the_line(run):
    """The first person's longer side in the middle of their walk, as a share of the picture's height."""
    boxes = [moment.truth[0] for moment in run.moments if 0 in moment.truth]
    return max(boxes[len(boxes) // 2][2:]) / SIZE[1]


@pytest.mark.parametrize(("ceiling", "share"), [(4.8, 0.15), (3.0, 0.3), (2.15, 0.6)])
def test_from_straight_above_one_person_is_one_track(ceiling, share):
    run = play(doorway(people=2, ceiling=ceiling), shape="overhead")
    assert size_on_the_line(run) == pytest.approx(share, rel=0.2)
    assert len(run.ids) == 2
    assert sorted(run.ids_of(0) + run.ids_of(1)) == sorted(run.ids)
    assert run.counted(line=ACROSS_THE_MIDDLE).crossings == ["in", "out"]


@pytest.mark.parametrize(("height", "share"), [(7.5, 0.15), (2.7, 0.6)])
def test_in_a_steep_view_one_person_is_one_track(height, share):
    camera = Camera(height=height, tilt=52)
    there = Person(across(-0.3, start=2, camera=camera))
    back = Person(across(-0.4, start=there.route.end, leftwards=True, camera=camera), look=1)
    run = play(Scene([there, back], back.route.end + 1, camera, Room(depth=20)))
    assert size_on_the_line(run) == pytest.approx(share, rel=0.2)
    assert_each_followed(run)
    assert run.counted().crossings == ["in", "out"]


def test_someone_who_walks_from_far_to_near_keeps_one_id():
    route = Route((-9.5, 6), start=2).to((-1, 6), (0.3, -5.6))
    run = play(Scene([Person(route)], route.end + 1))
    assert_each_followed(run)
    assert run.counted(line=[(0, 0.65), (1, 0.65)]).crossings == ["in"]


@pytest.mark.parametrize(("size", "rate"), [((320, 240), 5), ((288, 216), 60), ((631, 473), 10)])
def test_a_walker_is_followed_at_any_size_and_rate(size, rate):
    run = play(Scene([Person(across(-2, start=2))], 10), size=size, rate=rate)
    assert_each_followed(run)
    assert run.counted().crossings == ["in"]


@pytest.mark.parametrize(("rate", "view"), [(0.5, "slow"), (1, "slow"), (2, "ok")])
def test_too_few_frames_to_follow_anyone_make_the_count_unknown(rate, view):
    assert play(Scene([], 14), rate=rate).views(10) == {view}
