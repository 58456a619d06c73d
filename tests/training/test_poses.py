import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

from edge_tracker.errors import InputError
from edge_tracker.tracking.layers.shapes import BODY_ROWS, BUILT_IN, PATCH_COLUMNS, PATCH_ROWS, ShapeModel
from edge_tracker.training.fit import overlaps, train
from edge_tracker.training.poses import learn_model
from edge_tracker.training.silhouettes import Silhouette


def block(width, height=100, walk=None, seconds=0):
    return Silhouette.cut(np.pad(np.full((height, width), 255, np.uint8), 7), walk, seconds)


def triangle(width, walk=None):
    mask = cv2.fillConvexPoly(np.zeros((100, width), np.uint8), np.array([(0, 0), (0, 99), (width - 1, 99)]), 255)
    return Silhouette.cut(mask, walk)


@pytest.mark.parametrize("scale", [1, 3, 40])
def test_a_patch_is_centred_and_keeps_its_proportions_at_any_size(scale):
    patch = block(6 * scale, 16 * scale).patch(0.75)
    margin = (PATCH_ROWS - BODY_ROWS) // 2
    assert_allclose(patch, np.pad(np.ones((BODY_ROWS, 16)), ((margin, margin), (8, 8))), atol=0.05)


def test_a_lopsided_body_is_centred_on_its_centroid():
    columns = triangle(40).patch(1.0).sum(axis=0)
    assert np.average(np.arange(PATCH_COLUMNS), weights=columns) == pytest.approx((PATCH_COLUMNS - 1) / 2, abs=0.1)


def test_poses_are_the_clusters_narrowest_first_and_vary_at_their_outline():
    model = learn_model([block(width) for width in (58, 60, 62, 18, 20, 22)], kind="upright", poses=2)
    widths = model.means[:, PATCH_ROWS // 2].sum(axis=1) * model.patch_width / PATCH_COLUMNS
    assert_allclose(widths, (0.2, 0.6), atol=0.01)
    assert model.variances.max() > 0.02
    assert model.variances[:, PATCH_ROWS // 2, [0, PATCH_COLUMNS // 2]].max() < 1e-6


def test_people_seen_going_one_way_teach_both_ways():
    model = learn_model([triangle(width) for width in (28, 30, 32)], kind="upright", poses=2)
    assert np.abs(model.means[0] - model.means[1]).max() > 0.9
    assert_allclose(model.means[0], model.means[1][:, ::-1], atol=1e-5)


def test_transitions_follow_the_order_within_walks():
    cycle = [block((20, 40, 60)[step % 3], walk=1, seconds=step / 10) for step in range(90)]
    transitions = learn_model(cycle[::-1], kind="upright", poses=3).transitions
    assert (transitions[[0, 1, 2], [1, 2, 0]] > 0.85).all()
    assert (transitions > 0).all()
    assert_allclose(transitions.sum(axis=1), 1, atol=1e-6)


@pytest.mark.parametrize(("walks", "gap"), [(90, 0.1), (1, 5)])
def test_no_transition_is_learned_between_walks_or_over_a_gap(walks, gap):
    cycle = [block((20, 40, 60)[step % 3], walk=step % walks, seconds=step * gap) for step in range(90)]
    assert (learn_model(cycle, kind="upright", poses=3).transitions.diagonal() > 0.6).all()


def test_more_poses_than_shapes_are_refused():
    with pytest.raises(InputError, match="use --poses 2"):
        learn_model([block(20), block(40)] * 10, kind="upright", poses=4)


@pytest.mark.parametrize("patch_width", [0.5, 2.0])
def test_overlap_is_intersection_over_union_whatever_the_patch(patch_width):
    model = learn_model([block(24)], kind="upright", poses=1)
    same, wider = overlaps(model, [block(24), block(80)], patch_width)[:, 0]
    assert same > 0.85
    assert wider == pytest.approx(24 * 1.18 / 80, abs=0.03)


def test_the_fit_is_measured_on_walks_left_out():
    unlike = [block(width, walk=walk) for walk, base in enumerate((10, 30, 90)) for width in range(base, base + 5)]
    model, fit = train(unlike, poses=3)
    assert overlaps(model, unlike, model.patch_width).max(axis=1).mean() > 0.8
    assert fit.trained < 0.6


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_poses_have_background_all_round(name):
    model = ShapeModel.load(name)
    assert model.kind == name
    assert max(model.means[:, [0, -1]].max(), model.means[:, :, [0, -1]].max()) < 0.1
