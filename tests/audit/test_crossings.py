import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tracker.audit.crossings import Crossing, Score, compare


def score(noted, counted):
    noted, counted = ([Crossing(seconds, "door", "in") for seconds in times] for times in (noted, counted))
    return compare(noted, counted, ["door"], 2)["door", "in"]


def test_the_crossing_left_over_is_the_one_that_fits_worst():
    assert [one.seconds for one in score([10, 11.5], [11.4]).missed] == [10]
    assert [one.seconds for one in score([10], [8.5, 10.1, 11]).false] == [8.5, 11]


@given(*[st.lists(st.integers(0, 12), max_size=5)] * 2)
def test_no_pairing_has_more_pairs(noted, counted):
    fewer, more = sorted((noted, counted), key=len)
    orders = itertools.permutations(more, len(fewer))
    most = max(sum(abs(one - other) <= 2 for one, other in zip(fewer, order, strict=True)) for order in orders)
    found = score(noted, counted)
    assert (found.agreed, len(found.missed), len(found.false)) == (most, len(noted) - most, len(counted) - most)


def test_another_line_or_direction_does_not_agree():
    counted = [Crossing(5, "door", "out"), Crossing(5, "gate", "in")]
    total = sum(compare([Crossing(5, "door", "in")], counted, ["door", "gate"], 2).values(), Score())
    assert list(map(str, total.disagreements)) == ["missed in, door", "false out, door", "false in, gate"]


@pytest.mark.parametrize(("agreed", "cases", "expected"), [(90, 100, (0.8256, 0.9448)), (10, 10, (0.7225, 1))])
def test_the_interval_is_wilsons(agreed, cases, expected):
    assert score(range(cases), range(agreed)).interval() == pytest.approx(expected, abs=1e-4)
