"""Who is who: passing, hiding and returning, and the cases of Lim and Kriegman's figures 5 and 6."""

import pytest

from edge_tracker.scenes import Person, Prop, Route, Scene
from tests.situations.stage import across, assert_each_followed, play, still, wing

GREY = (120, 126, 130)


@pytest.mark.parametrize("looks", [(0, 1), (1, 1)], ids=["unlike", "dressed alike"])
def test_two_who_pass_each_other_keep_their_ids(looks):
    run = play(
        Scene([Person(across(-1, start=2), looks[0]), Person(across(-0.5, start=2, leftwards=True), looks[1])], 12)
    )
    assert_each_followed(run)
    assert sorted(run.counted().crossings) == ["in", "out"]


@pytest.fixture(scope="module")
def meeting():
    routes = [
        Route(wing(y, side), start=2).to((x, y)).wait(2).to(wing(y, side))
        for side, x, y in (("left", -0.1, -1), ("right", 0.1, -0.5))
    ]
    return play(Scene([Person(route, look) for look, route in enumerate(routes)], 14))


def test_two_who_meet_and_turn_back_leave_with_the_ids_that_they_came_with(meeting):
    assert [meeting.track_of(actor, 9).id for actor in (0, 1)] == [meeting.track_of(actor, 5).id for actor in (0, 1)]
    assert len(meeting.ids) == 2


def test_two_who_meet_and_turn_back_keep_their_ids(meeting):
    assert_each_followed(meeting)


@pytest.mark.parametrize(("width", "pause"), [(3.0, 0), (1.0, 2)], ids=["walks on", "waits there"])
def test_someone_hidden_for_two_seconds_keeps_the_id(width, pause):
    route = Route(wing(0, "left"), start=2).to((0, 0)).wait(pause).to(wing(0, "right"))
    run = play(Scene([Person(route), still(Prop, (0, -0.6), size=(width, 0.2, 2.3), colour=GREY)], route.end + 1))
    assert len(run.ids) == 1
    assert run.followed(0, route.end - 2.5) == 1
    assert run.counted().crossings == ["in"]


def test_someone_who_returns_gets_a_new_id_that_names_the_old_one():
    first, other = Person(across(-1, start=2), look=0), Person(across(-2, start=5), look=1)
    stranger, again = Person(across(-1, start=17), look=2), Person(across(-1.5, start=24, leftwards=True), look=0)
    run = play(Scene([first, other, stranger, again], 33))

    assert_each_followed(run)
    returning = {track.id: track.returning_of for moment in run.moments for track in moment.tracks}
    assert [returning[run.ids_of(actor)[0]] for actor in range(4)] == [None, None, None, run.ids_of(0)[0]]


@pytest.mark.parametrize(("tall", "raised"), [(0.5, 1.58), (0.75, 0)], ids=["head", "shins"])
def test_a_start_without_part_of_the_body_recovers_the_whole(tall, raised):
    screen = still(Prop, (-3.5, -1.4), size=(5, 0.05, tall), raised=raised, colour=GREY)
    run = play(Scene([Person(across(-1, start=2)), screen], 11))
    assert len(run.ids) == 1
    assert run.followed(0, 4.5) == 1
    assert run.worst_height_error(0, 6.5, 8) < 0.15


def test_someone_behind_a_desk_stays_counted():
    route = Route(wing(0, "left"), start=2).to((0, 0)).wait(8).to(wing(0, "right"))
    assert_each_followed(play(Scene([Person(route), still(Prop, (0, -0.7), size=(3, 0.7, 0.95))], route.end + 1)))


def test_an_exit_behind_an_occluder_ends_the_track():
    route = Route(wing(0, "left"), start=2).to((2, 0))
    run = play(Scene([Person(route), still(Prop, (3, -0.6), size=(4, 0.2, 2.4), colour=GREY)], route.end + 6))
    assert len(run.ids) == 1
    assert run.followed(0, 4, route.end - 1.5) == 1
    assert run.head_counts(route.end + 3) == {0}


@pytest.mark.parametrize("edge", [(3.85, -1), (0.5, -4.9)], ids=["side", "bottom"])
def test_someone_half_out_of_view_keeps_the_id_and_recovers(edge):
    route = Route(wing(-1, "left"), start=2).to((0, -1), edge).wait(3).to((0, -1))
    back = route.end
    route.to(wing(-1, "left"))
    run = play(Scene([Person(route)], route.end + 1))
    assert_each_followed(run)
    assert run.head_counts(5, back) == {1}
    assert run.worst_height_error(0, back, back + 1.5) < 0.15
