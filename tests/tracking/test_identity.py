from types import SimpleNamespace

import pytest

from edge_tracker.tracking.identity import MOST_REMEMBERED, REMEMBERED_S, Register, left_behind


def dressed_in(grey, seen_at=0.0):
    return SimpleNamespace(body=SimpleNamespace(), signature=[grey, 128, 128, 1] * 4, seen_at=seen_at)


def visit(register, layer):
    register.confirm(layer, None, layer.signature)
    register.retire(layer, may_return=False)
    return layer.returning_of


def test_an_appearance_is_known_for_minutes_and_then_forgotten():
    register = Register()
    assert [visit(register, dressed_in(grey)) for grey in (40, 200, 42)] == [None, None, 1]
    register.forget(REMEMBERED_S + 1)
    assert visit(register, dressed_in(200)) is None


def test_only_the_latest_visitors_are_remembered():
    register = Register()
    for stranger in range(MOST_REMEMBERED + 1):
        visit(register, dressed_in(100 * stranger))
    assert visit(register, dressed_in(100)) == 2
    assert visit(register, dressed_in(0)) is None


@pytest.mark.parametrize(("height", "takes_over"), [(90, True), (60, False)])
def test_whoever_leaves_a_stuck_track_takes_its_id_unless_they_are_much_smaller(height, takes_over):
    coat, bag = dressed_in(40).signature, dressed_in(200).signature
    stuck = SimpleNamespace(signature=coat, pace=0, score=-2, plain_at=0, body=SimpleNamespace(height=100))
    stuck.look, stuck.distance_from = SimpleNamespace(signature=lambda: bag), lambda _: 0.6
    walker = SimpleNamespace(origin=(0, 0), born=0.5, body=SimpleNamespace(height=height))
    assert (left_behind(walker, coat, [stuck]) is stuck) == takes_over
