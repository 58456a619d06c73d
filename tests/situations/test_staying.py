"""People who stay are counted, and things that stay are not."""

import pytest

from edge_tracker.scenes import Person, Prop, Route, Scene
from tests.situations.stage import across, lengths, play, still, wing

SOFA = [(0.2, 0.35), (0.8, 0.35), (0.8, 0.8), (0.2, 0.8)]


@pytest.mark.parametrize("stay", lengths(30, 1800))
@pytest.mark.parametrize("posture", ["stand", "sit", "bend", "lie"])
def test_someone_who_stays_keeps_one_id_until_they_leave(posture, stay):
    route = Route(wing(-1, "left"), start=2).to((0, -1))
    arrives = route.end
    route.wait(stay).to(wing(-1, "right"))
    person = Person(route, postures=[(arrives, posture), (arrives + stay - 1.5, "stand")])
    chair = still(Prop, (0, -0.95), size=(0.45, 0.45, 0.42))
    run = play(Scene([person, chair], route.end + 4))

    assert len(run.ids) == 1
    assert run.head_counts(arrives, arrives + stay) == {1}
    assert run.head_counts(run.leaves(0) + 1) == {0}
    counted = run.counted(zone=SOFA, clear_after=2)
    assert counted.zone_events == ["zone_entered", "zone_left"]
    assert counted.occupancy(arrives, arrives + stay) == {1}
    assert counted.occupancy(run.leaves(0) + 3) == {0}


def test_start_up_alone_raises_no_event():
    furniture = [still(Prop, (-2, 0), size=(0.5, 0.4, 1.7)), still(Prop, (1, -2), size=(1.6, 0.8, 0.75))]
    assert play(Scene(furniture, 10)).counted().events == []


@pytest.mark.parametrize("stands", [0, 1, 8])
def test_someone_in_the_first_frame_is_tracked_and_leaves_no_ghost(stands):
    route = Route((-2, -1)).wait(stands).to(wing(-1, "right"))
    run = play(Scene([Person(route)], route.end + 6))

    assert run.followed(0, stands + 2) == 1
    assert run.strays(stands + 5) == set()
    assert run.head_counts(run.leaves(0) + 1) == {0}
    assert run.counted().crossings == ["in"]


def test_a_moved_chair_is_nobody():
    route = Route(wing(-1, "left"), start=2).to((-2, -1)).wait(1)
    chair = Prop(Route((-1.4, -1)).wait(route.end).to((1.6, -1), speed=0.8).wait(60), size=(0.5, 0.5, 0.9))
    route.to((1, -1), speed=0.8).wait(1).to((1, 0), wing(0, "right"))
    run = play(Scene([Person(route), chair], route.end + 12))

    assert run.followed(0) > 0.9
    assert run.head_counts(run.leaves(0) + 5) == {0}


def test_a_bag_left_behind_is_nobody_and_hides_nobody():
    route = Route(wing(-1, "left"), start=2).to((-1, -1)).wait(2).to(wing(-1, "right"))
    suitcase = Route(wing(-1.3, "left"), start=2).to((-1, -1.3)).wait(60)
    later = Person(across(-0.6, start=route.end + 8), look=1)
    run = play(Scene([Person(route), later, Prop(suitcase, (0.45, 0.25, 0.65), (40, 40, 110))], later.route.end + 2))

    assert run.head_counts(run.leaves(0) + 5, later.route.start) == {0}
    assert len(run.ids_of(1)) == 1
    assert run.counted().crossings == ["in", "in"]
