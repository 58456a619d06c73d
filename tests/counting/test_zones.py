import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tracker.counting import Layout, TrackEnded, Zone, ZoneEntered, ZoneLeft
from edge_tracker.tracking.track import Box, Track
from tests.counting.walks import BODY, Floor, box_at

SOFA = [(0.2, 0.6), (0.8, 0.6), (0.8, 1.0), (0.2, 1.0)]
points = st.tuples(st.floats(0.1, 0.9), st.floats(0.3, 1))


def sofa(**options):
    return Floor(zones={"sofa": Zone(SOFA, **options)}, lines={})


def test_a_stay_has_a_count_and_a_dwell_time():
    floor = sofa().walk((0.5, 0.7), (0.5, 0.8), steps=50)
    assert (floor.counter.zone_count("sofa"), floor.counter.dwell_seconds()) == (1, {"sofa": pytest.approx(5)})
    assert floor.wait().of(ZoneLeft) == [ZoneLeft(pytest.approx(5.1), 1, "sofa", pytest.approx(5))]


def test_swaying_on_the_edge_is_one_entry():
    floor = sofa().walk((0.5, 0.4), *[(0.5, 0.6 + 0.1 * BODY), (0.5, 0.6 - 0.1 * BODY)] * 30, (0.5, 0.9))
    assert (len(floor.of(ZoneEntered)), floor.of(ZoneLeft)) == (1, [])


def test_feet_cut_by_the_picture_are_in_a_zone_that_reaches_its_edge():
    assert sofa().walk((0.5, 1.1), (0.5, 1.2)).counter.zone_count("sofa") == 1


def test_the_notch_of_a_concave_zone_is_outside():
    corner = Zone([(0.1, 0.3), (0.3, 0.3), (0.3, 0.8), (0.9, 0.8), (0.9, 1), (0.1, 1)])
    assert Floor(zones={"corner": corner}).walk((0.5, 0.5), (0.8, 0.6)).of(ZoneEntered) == []


def test_a_zone_and_the_picture_each_read_empty_after_their_own_delay():
    floor = sofa(clear_after=5).walk((0.5, 0.7), (0.5, 0.8))
    readings = [(floor.wait(s).counter.count, floor.counter.zone_count("sofa")) for s in (1.5, 1, 3)]
    assert readings == [(1, 1), (0, 1), (0, 0)]


def test_coming_back_starts_the_delay_afresh():
    floor = sofa().walk((0.5, 0.7), (0.5, 0.8)).wait(1.5).walk((0.5, 0.8), (0.5, 0.7), who=2).wait(1.5)
    assert floor.counter.zone_count("sofa") == 1


def test_a_zone_that_is_removed_is_left():
    floor = sofa().walk((0.5, 0.7), (0.5, 0.8))
    floor.counter.set_layout(Layout())
    assert len(floor.walk((0.5, 0.8), (0.5, 0.7)).of(ZoneLeft)) == 1
    assert floor.counter.head_counts == {None: 1}


@given(st.lists(points, min_size=3, max_size=8), st.lists(points, min_size=2, max_size=8))
def test_in_any_zone_on_any_way_entries_and_exits_pair_up(outline, corners):
    floor = Floor(zones={"any": Zone(outline)}, lines={}).walk(*corners, steps=4).wait(3)
    kinds = [type(event) for event in floor.of(ZoneEntered | ZoneLeft)]
    assert kinds == [ZoneEntered, ZoneLeft] * (len(kinds) // 2)
    assert floor.counter.head_counts == {}


@given(points, points, points)
def test_a_rectangle_holds_exactly_the_points_inside_it(first, second, feet):
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(first, second, strict=True))
    floor = Floor(zones={"box": Zone([(left, top), (right, top), (right, bottom), (left, bottom)])})
    floor.show(Track(1, box_at(*feet), (0, 0)))
    depth = min(feet[0] - left, right - feet[0], feet[1] - top, bottom - feet[1])
    assert abs(depth) < 1e-4 or floor.counter.zone_count("box") == (depth > 0)


def test_the_end_of_the_stream_ends_every_stay_and_track():
    assert [type(event) for event in sofa().walk((0.5, 0.7), (0.5, 0.8)).counter.finish()] == [ZoneLeft, TrackEnded]


def test_after_100_000_tracks_the_counter_is_no_larger_than_after_1_000():
    floor, sizes = Floor(zones={"sofa": Zone(SOFA)}), []
    for who in range(1, 100_001):
        floor.seconds += 1
        floor.show(Track(who, box_at(0.5, 0.8 if who % 2 else 0.4), (0, 0)))
        floor.events.clear()
        if who in (1_000, 100_000):
            sizes.append(len(pickle.dumps(floor.counter)))
    assert sizes[1] < 1.01 * sizes[0]


def rectangle(left, top, right, bottom, **options):
    return Zone([(left, top), (right, top), (right, bottom), (left, bottom)], **options)


def keep(floor, box, state, seconds=4):
    for _ in range(10 * seconds):
        floor.show(Track(1, box, (0, 0), state=state))
    return set(floor.counter.dwell_seconds())


STANDING, SITTING, SITTING_STRAIGHT = box_at(0.5, 0.7), Box(292, 157, 56, 95), Box(304, 172, 32, 80)


@pytest.mark.parametrize(
    ("box", "state", "anchor", "expected"),
    [
        (SITTING, "stationary", None, {"sofa", "room"}),
        (SITTING_STRAIGHT, "stationary", None, {"sofa", "room"}),
        (STANDING, "stationary", None, {"rug", "room"}),
        (SITTING, "moving", None, {"rug", "room"}),
        (SITTING, "stationary", "feet", {"rug", "room"}),
    ],
)
def test_a_sitter_is_in_the_zone_on_the_sofa_and_anyone_else_where_their_feet_are(box, state, anchor, expected):
    zones = {
        "sofa": rectangle(0.3, 0.45, 0.7, 0.65, anchor=anchor),
        "rug": rectangle(0.3, 0.65, 0.7, 0.9),
        "room": rectangle(0, 0.3, 1, 1),
    }
    floor = Floor(zones=zones).walk((0.5, 0.8), (0.5, 0.7))
    assert keep(floor, box, state) == expected
    assert keep(floor, STANDING, "stationary") == {"rug", "room"}


def test_a_sitter_on_no_zone_is_in_the_one_under_their_feet():
    assert keep(Floor(zones={"rug": rectangle(0.3, 0.65, 0.7, 0.9)}), SITTING, "stationary") == {"rug"}


@given(st.lists(points, min_size=2, max_size=6), st.sampled_from([0.59, 0.6, 0.61]))
def test_nobody_is_ever_in_two_zones_that_only_touch(corners, border):
    floor = Floor(zones={"left": rectangle(0, 0, 0.6, 1), "right": rectangle(border, 0, 1, 1)})
    kinds = [type(event) for event in floor.walk(*corners).wait().of(ZoneEntered | ZoneLeft)]
    assert kinds == [ZoneEntered, ZoneLeft] * (len(kinds) // 2)


def test_swaying_on_a_border_changes_nothing_but_staying_just_over_it_does():
    floor = Floor(zones={"left": rectangle(0, 0, 0.6, 1), "right": rectangle(0.6, 0, 1, 1)})
    floor.walk(*[(0.59, 0.7), (0.61, 0.7)] * 9)
    assert [event.zone for event in floor.of(ZoneEntered)] == ["left"]
    assert keep(floor, box_at(0.61, 0.7), "stationary") == {"right"}


@pytest.mark.parametrize("inner", [rectangle(0.4, 0.6, 0.9, 0.9), rectangle(0.495, 0.695, 0.505, 0.705)])
def test_zones_that_overlap_both_count(inner):
    floor = Floor(zones={"outer": rectangle(0, 0, 0.6, 1), "inner": inner})
    assert keep(floor, STANDING, "stationary") == {"outer", "inner"}


@pytest.mark.parametrize(("bottom", "expected"), [(0.99, 1), (0.97, 1), (0.9, 0)])
def test_feet_cut_by_the_picture_are_in_a_zone_drawn_almost_to_its_edge(bottom, expected):
    floor = Floor(zones={"near": rectangle(0.2, 0.6, 0.8, bottom)}).walk((0.5, 1.1), (0.5, 1.2))
    assert floor.counter.zone_count("near") == expected
