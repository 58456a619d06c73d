import math

import numpy as np
import pytest

from edge_tracker.kernels.body import Body
from edge_tracker.tracking.layers.perspective import CAPACITY, Perspective
from edge_tracker.tracking.layers.poses import prepare_poses
from edge_tracker.tracking.layers.shapes import ShapeModel

POSE = prepare_poses(ShapeModel.load("upright"))[0]


def true_height(foot):
    return 10 + 0.3 * foot


def walk(perspective, owner, steps, stature=1.0):
    chance = np.random.default_rng(owner)
    for x, foot in chance.uniform((0, 60), (280, 210), (steps, 2)):
        height = stature * true_height(foot) * chance.normal(1, 0.03)
        perspective.add(Body(POSE, x, foot - height / 2, height), owner)


def test_nothing_is_expected_before_anyone_has_walked():
    assert Perspective(216).at(100, 100)[1] == math.inf


@pytest.mark.parametrize("foot", [70, 140, 200])
def test_one_child_who_walks_far_does_not_outvote_five_adults(foot):
    perspective = Perspective(216)
    for owner in range(5):
        walk(perspective, owner, 8)
    walk(perspective, 9, 100, stature=0.6)
    assert perspective.at(140, foot)[0] == pytest.approx(true_height(foot), rel=0.07)


def test_it_is_less_sure_far_from_where_anyone_has_walked():
    perspective = Perspective(216)
    for step in range(12):
        perspective.add(Body(POSE, 20 * step, 150, 60), 1)
    assert perspective.at(100, 60)[1] > 2 * perspective.at(100, 180)[1]


def test_its_memory_is_bounded():
    perspective = Perspective(216)
    walk(perspective, 1, 3 * CAPACITY)
    assert len(perspective.samples) == CAPACITY
