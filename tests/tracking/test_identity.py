from types import SimpleNamespace

import pytest

from edge_tracker.tracking.identity import MOST_REMEMBERED, REMEMBERED_S, Identities
from edge_tracker.tracking.layers.layer import Belief, Identity


class Figure(SimpleNamespace):
    __hash__ = object.__hash__


def outfit(shirt, tint=40):
    return [float(value) for value in (shirt, 128, 128 + tint, 1) * 2 + (60, 128, 128, 1) * 2]


def visit(identities, signature):
    layer = Figure(id=0, body=SimpleNamespace(), identity=Identity(), belief=Belief(0, 0, 0, 0))
    identities.assign({layer: signature}, [layer], [])
    identities.end(layer, "left")
    return layer.identity.returning_of


def test_an_appearance_is_known_for_minutes_and_then_forgotten():
    identities = Identities()
    assert [visit(identities, outfit(shirt)) for shirt in (40, 200, 42)] == [None, None, 1]
    identities.forget(REMEMBERED_S + 1)
    assert visit(identities, outfit(200)) is None


def test_only_the_latest_visitors_are_remembered():
    identities = Identities()
    for stranger in range(MOST_REMEMBERED + 1):
        visit(identities, outfit(100 * stranger))
    assert visit(identities, outfit(100)) == 2
    assert visit(identities, outfit(0)) is None


@pytest.mark.parametrize("earlier", [[outfit(60, tint=0)], [outfit(100, 70), outfit(100, 10)]], ids=["plain", "alike"])
def test_clothes_that_do_not_single_someone_out_name_nobody(earlier):
    identities = Identities()
    for signature in earlier:
        visit(identities, signature)
    assert visit(identities, outfit(64, tint=1) if len(earlier) == 1 else outfit(100, 38)) is None
