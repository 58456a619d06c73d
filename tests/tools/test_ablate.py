import pytest

from edge_tracker import Tracker
from edge_tracker.scenes import Person, Scene
from tests.situations.stage import SIZE, across
from tools.ablate import PARTS


@pytest.fixture(scope="module")
def passing():
    return list(Scene([Person(across(-1)), Person(across(-0.5, leftwards=True), look=1)], 6).shots(SIZE, 10))


def tracks_of(shots):
    tracker = Tracker()
    return [tracker.update(shot.image, shot.seconds) for shot in shots]


@pytest.mark.parametrize("part", PARTS)
def test_each_part_is_at_work_by_default_and_its_switch_reaches_it(passing, part):
    with PARTS[part]():
        without = tracks_of(passing)
    assert without != tracks_of(passing)
