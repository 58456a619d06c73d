import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tracker.counting import Layout, Line, LineCrossed, TrackEnded, TrackStarted
from edge_tracker.tracking.track import Sighting, Track
from tests.counting.walks import BODY, DOOR, Floor, box_at

SWAY = [(0.5, 0.6 + 0.1 * BODY), (0.5, 0.6 - 0.1 * BODY)] * 30
shares = st.floats(0.3, 0.8)


def test_a_pass_and_a_return_are_one_in_and_one_out_at_their_own_times():
    floor = Floor().walk((0.5, 0.4), (0.5, 0.9), (0.5, 0.4))
    assert floor.of(LineCrossed) == [
        LineCrossed(pytest.approx(0.5), 1, "door", "in"),
        LineCrossed(pytest.approx(1.8), 1, "door", "out"),
    ]
    assert floor.counter.totals.of("door") == {"in": 1, "out": 1}


@pytest.mark.parametrize(("end", "expected"), [(0.9, ["in"]), (0.4, [])])
def test_swaying_on_the_line_counts_only_how_it_ends(end, expected):
    assert Floor().walk((0.5, 0.4), *SWAY, (0.5, end)).wait().crossings == expected


def test_walking_round_the_end_of_a_line_counts_nothing_but_coming_back_through_it_does():
    floor = Floor(lines={"door": Line([(0.3, 0.6), (0.6, 0.6)])}).walk((0.5, 0.4), (0.7, 0.4), (0.7, 0.8), (0.5, 0.8))
    assert floor.crossings == []
    assert floor.walk((0.5, 0.8), (0.5, 0.4)).crossings == ["out"]


@given(st.floats(0, 2 * math.pi), st.booleans())
def test_in_is_to_the_right_of_the_way_a_line_is_drawn_at_every_angle(angle, mirrored):
    def point(along, across):
        x, y = along * math.cos(angle) - across * math.sin(angle), along * math.sin(angle) + across * math.cos(angle)
        return 0.5 + (-x if mirrored else x), 0.6 + y

    floor = Floor(lines={"door": Line([point(-0.2, 0), point(0.2, 0)])}).walk(point(0, -0.2), point(0, 0.2))
    assert floor.crossings == ["out" if mirrored else "in"]


@given(st.lists(st.tuples(shares, shares), max_size=8))
def test_whatever_the_way_crossings_alternate_and_add_up(corners):
    crossings = Floor().walk((0.5, 0.4), *corners, (0.5, 0.8), steps=3).wait().crossings
    assert crossings == ["in", "out"] * (len(crossings) // 2) + ["in"]


@given(st.lists(st.tuples(shares, shares), min_size=2, max_size=6))
def test_resolution_does_not_matter(corners):
    lines = {"door": Line([(0.1234, 0.4567), (0.9123, 0.7123)])}
    small, large = (Floor(size, lines=lines).walk(*corners).wait() for size in ((640, 360), (1920, 1080)))
    assert small.crossings == large.crossings


def test_the_anchor_can_be_the_centre():
    walk = (0.5, 0.4), (0.5, 0.7)
    assert Floor().walk(*walk).crossings == ["in"]
    assert Floor(lines={"door": Line(DOOR.points, "centre")}).walk(*walk).wait().crossings == []


def test_a_track_that_ends_just_past_the_line_has_crossed_it():
    assert Floor().walk((0.5, 0.4), (0.5, 0.61)).wait().crossings == ["in"]
    assert Floor().walk((0.5, 0.4), (0.5, 0.59)).wait().crossings == []


def test_a_line_near_the_bottom_counts_both_ways():
    floor = Floor(lines={"door": Line([(0, 0.98), (1, 0.98)])})
    assert floor.walk((0.5, 0.7), (0.5, 1.2)).wait().walk((0.5, 1.2), (0.5, 0.7), who=2).crossings == ["in", "out"]


def test_a_line_too_near_the_side_for_anyone_to_be_tracked_beyond_it_counts_both_ways():
    floor = Floor(lines={"door": Line([(0.02, 1), (0.02, 0)])})
    assert floor.walk((0.04, 0.7), (0.5, 0.7), (0.04, 0.7)).wait().crossings == ["in", "out"]
    assert floor.walk((0.5, 0.7), (0.1, 0.7), who=2).wait().crossings == ["in", "out"]


@pytest.mark.parametrize("last", [0.55, 0.59, 0.61, 0.66])
@pytest.mark.parametrize("jump", [-0.06, 0, 0.06])
def test_a_track_that_is_mended_on_the_line_neither_adds_nor_loses_a_crossing(last, jump):
    floor = Floor().walk((0.5, last - 0.1), (0.5, last)).wait(0.2, hidden={1})
    assert floor.walk((0.5, last + jump), (0.5, 0.9)).wait().crossings == ["in"]


def test_one_who_comes_in_as_another_goes_out_is_not_the_same():
    floor = Floor().walk((0.5, 0.8), (0.5, 0.58)).walk((0.5, 0.57), (0.5, 0.8), who=2).wait()
    assert sorted(floor.crossings) == ["in", "out"]


def test_a_crossing_while_hidden_counts_and_the_track_goes_on():
    floor = Floor().walk((0.5, 0.4), (0.5, 0.5)).wait(2, hidden={1}).walk((0.5, 0.7), (0.5, 0.8))
    assert (floor.crossings, len(floor.of(TrackStarted)), floor.of(TrackEnded)) == (["in"], 1, [])


def test_a_crossing_before_confirmation_counts_at_its_own_time():
    floor = Floor().wait(2)
    earlier = Sighting(1.0, box_at(0.5, 0.5)), Sighting(1.4, box_at(0.5, 0.7))
    floor.show(Track(7, box_at(0.5, 0.8), (0, 100), returning_of=3, earlier=earlier))
    assert floor.events == [TrackStarted(1.0, 7, 3), LineCrossed(pytest.approx(1.2), 7, "door", "in")]


@pytest.mark.parametrize("who", [1, 2])
def test_no_crossing_spans_a_gap(who):
    floor = Floor().walk((0.5, 0.5), (0.5, 0.58))
    floor.events += floor.counter.interrupt()
    assert floor.walk((0.5, 0.62), (0.5, 0.8), who=who).wait().crossings == []


def test_moving_a_line_over_someone_counts_nothing():
    floor = Floor().walk((0.5, 0.4), (0.5, 0.5))
    floor.counter.set_layout(Layout(lines={"door": Line([(0, 0.3), (1, 0.3)])}))
    assert floor.walk((0.5, 0.5), (0.5, 0.55)).wait().crossings == []


def test_the_room_count_never_falls_below_zero_and_follows_its_own_lines():
    floor = Floor(lines={"door": DOOR, "inner": Line([(0, 0.7), (1, 0.7)])}, room_lines=["door"])
    assert floor.walk((0.5, 0.9), (0.5, 0.4)).counter.totals.room == 0
    assert floor.walk((0.5, 0.4), (0.5, 0.9)).counter.totals.room == 1
    assert floor.counter.totals.lines == {"door": {"in": 1, "out": 1}, "inner": {"in": 1, "out": 1}}


@pytest.mark.parametrize(("end", "expected"), [(0.8, ["in"]), (0.5, ["in", "out"])])
def test_a_box_that_jumps_back_over_the_line_counts_only_if_it_stays_there(end, expected):
    floor = Floor().walk((0.5, 0.55), (0.5, 0.7), steps=2).walk((0.5, 0.5), (0.5, 0.5), steps=1)
    assert floor.walk((0.5, end), (0.5, end)).crossings == expected


PORCH = Line([(0.3, 0.3), (0.3, 0.7), (0.7, 0.7), (0.7, 0.3)])
SPIKE = Line([(0.4, 0.3), (0.5, 0.7), (0.6, 0.3)])


@pytest.mark.parametrize("line", [PORCH, SPIKE])
@pytest.mark.parametrize("outside", [(0.1, 0.5), (0.9, 0.5), (0.5, 0.9), (0.1, 0.9)])
def test_a_line_with_bends_counts_through_each_part_and_each_bend(line, outside):
    assert Floor(lines={"door": line}).walk((0.5, 0.5), outside, (0.5, 0.5)).wait().crossings == ["in", "out"]


@pytest.mark.parametrize("line", [PORCH, SPIKE])
def test_walking_all_round_a_line_with_bends_counts_nothing(line):
    way = (0.5, 0.5), (0.5, 0.2), (0.1, 0.2), (0.1, 0.8), (0.9, 0.8), (0.9, 0.2), (0.5, 0.2), (0.5, 0.5)
    assert Floor(lines={"door": line}).walk(*way).wait().crossings == []


@given(st.lists(shares, min_size=5, max_size=5), st.lists(st.tuples(shares, shares), max_size=6))
def test_crossings_of_any_zigzag_alternate_and_add_up(heights, corners):
    zigzag = Line([(index / 4, y) for index, y in enumerate(heights)])
    crossings = Floor(lines={"door": zigzag}).walk((0.5, 0.2), *corners, (0.5, 0.9), steps=3).wait().crossings
    assert crossings == ["in", "out"] * (len(crossings) // 2) + ["in"]


@pytest.mark.parametrize(("bottom", "expected"), [(0.99, ["in"]), (0.9, [])])
def test_feet_cut_by_the_picture_cross_a_line_drawn_almost_to_its_edge(bottom, expected):
    assert Floor(lines={"door": Line([(0.5, bottom), (0.5, 0.2)])}).walk((0.3, 1.1), (0.7, 1.1)).crossings == expected
