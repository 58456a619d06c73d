from types import SimpleNamespace

from edge_tracker.tracking.identity import MOST_REMEMBERED, REMEMBERED_S, Register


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
