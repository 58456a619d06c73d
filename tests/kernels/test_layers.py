"""The kernels that work in a layer's own grid."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from edge_tracker.kernels import affine, search, trees
from edge_tracker.kernels.body import GRID, Body
from edge_tracker.kernels.wsl import Wsl
from tests.kernels.pictures import CELL, COLUMNS, ROWS, cells, doubled, noise, picture, portrait, pose, ramp, sampled

POSE = pose()
SHAPE = np.asarray(POSE.planes)[0].astype(float)
LOOSE = (1.0,) * 6


def places(body, margins=(0, 0)):
    row, column = np.indices(np.add(GRID, 2 * np.array(margins[::-1])))
    return np.einsum("ij,jyx->iyx", body.matrix(), [column - margins[0], row - margins[1], np.ones_like(row)])


def bilinear(plane, x, y):
    x, y = np.clip(x, 0, plane.shape[1] - 1.001), np.clip(y, 0, plane.shape[0] - 1.001)
    left, top = x.astype(int), y.astype(int)
    upper, lower = (plane[row, left] * (left + 1 - x) + plane[row, left + 1] * (x - left) for row in (top, top + 1))
    return upper * (top + 1 - y) + lower * (y - top)


def parameters(body):
    return np.array([body.x, body.y, np.log(body.height), np.log(body.stretch), body.angle, body.shear])


@pytest.mark.parametrize("margins", [(0, 0), (4, 1), (8, 8)])
@pytest.mark.parametrize("place", [(40, 30, 30, 1.2, 0.3, 0.1), (3, 55, 40, 1, 0, 0)], ids=["inside", "in a corner"])
def test_sampling_matches_numpy(place, margins):
    (foreground, luma), (u, v), body = noise(0, 2, 60, 80), noise(1, 2, 30, 40), Body(POSE, *place)
    found, (x, y) = sampled(picture(foreground, luma, u, v), body, margins=margins).planes(), places(body, margins)
    assert_allclose(found[0], bilinear(foreground, x, y) / 255, atol=4 / 255)
    assert_allclose(found[1:4], [bilinear(plane, x, y) for plane in (luma, doubled(u), doubled(v))], atol=4)
    assert_allclose(found[4], (x >= -0.5) & (x <= 79) & (y >= -0.5) & (y <= 59))


def test_a_large_body_reads_a_smaller_copy_of_the_picture():
    stripes = np.tile(np.array([0, 200], np.uint8), (240, 160))
    assert_allclose(sampled(picture(stripes), Body(POSE, 160, 120, 150)).planes()[1], 100, atol=2)


def test_masked_cells_are_unseen():
    source, body = picture(noise(0, 60, 80)), Body(POSE, 40, 30, 30)
    source.seen = np.tile(np.repeat(np.array([255, 0], np.uint8), 20), (30, 1))
    patch = sampled(source, body)
    foreground, _, _, _, seen, free, _ = patch.planes()
    assert_allclose(seen, places(body)[0] < 39.5, atol=1e-6)
    expected = [(SHAPE * weight).sum() / SHAPE.sum() for weight in (seen, seen * free, seen * free * foreground)]
    assert_allclose(patch.measure(POSE, 0), expected, atol=1e-4)


@pytest.mark.parametrize(("rows_down", "nearer"), [(3, 1), (-3, 0)])
def test_ownership_matches_numpy(rows_down, nearer):
    source, body = picture(noise(0, 120, 160)), Body(POSE, 80, 60, 40)
    other = Body(POSE, 80 + 2 * 40 * CELL[0], 60 + rows_down * 40 * CELL[1], 40)
    look = Wsl(sampled(picture(noise(1, 120, 160)), other), POSE)
    look.attach(other)
    _, luma, _, _, _, free, front = sampled(source, body, [body, other]).planes()
    solid, grey = (np.roll(plane, (rows_down, 2), (0, 1)) for plane in (SHAPE, look.planes()[2]))
    inner = slice(4, -4)
    assert_allclose(free[inner], 1 - solid[inner], atol=1e-5)
    assert_allclose(front[inner], (1 - solid * (nearer + 1 / (1 + (luma - grey) ** 2 / 600)) / 2)[inner], atol=1e-4)
    body.rank = 1
    assert sampled(source, body, [other]).planes()[5].min() == 1


def test_painting_raises_the_cover_to_the_halo():
    body, cover = Body(POSE, 70, 100, 60, 1.2, 0.4), np.full((60, 80), 9, np.uint8)
    body.paint(cover)
    row, column = np.indices(cover.shape)
    back = np.linalg.inv(np.vstack([body.matrix(), (0, 0, 1)]))[:2]
    x, y = np.rint(np.einsum("ij,jyx->iyx", back, [2 * column + 0.5, 2 * row + 0.5, row * 0 + 1])).astype(int)
    assert_allclose(cover, np.maximum(255 * SHAPE[y.clip(0, ROWS - 1), x.clip(0, COLUMNS - 1)], 9), atol=1.01)


def wsl_reference(frames, rate):
    """Jepson, Fleet and El-Maraghi's recursions, with raw moments."""

    def normal(error, variance):
        return np.exp(-(error**2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)

    def start(seen):
        return np.multiply.outer([0.4, 0.15, 0.45], np.ones(GRID)), 0.15 * np.array([seen**0, seen, seen**2 + 64])

    previous, (mixture, moments) = frames[0], start(frames[0])
    for seen in frames[1:]:
        mean = moments[1] / moments[0]
        variance = np.maximum(moments[2] / moments[0] - mean**2, 3.5**2)
        owned = mixture * [normal(seen - previous, 144), normal(seen - mean, variance), np.full(GRID, 1 / 256)]
        owned /= owned.sum(0)
        mixture = np.maximum(mixture + rate * (owned - mixture), 0.05)
        mixture /= mixture.sum(0)
        moments += rate * (owned[1] * np.array([seen**0, seen, seen**2]) - moments)
        restart, previous = mixture[1] < 0.1, seen
        mixture, moments = (
            np.where(restart, new, old) for new, old in zip(start(seen), (mixture, moments), strict=True)
        )
    return mixture[0], mixture[1], moments[1] / moments[0]


@pytest.mark.parametrize("change", [0, 100], ids=["steady", "changed for good"])
def test_wsl_matches_numpy(change):
    chance, body, ground = np.random.default_rng(0), Body(POSE, 40, 30, 30), noise(0, 60, 80) // 3 + 30
    images = [ground + chance.normal(0, 8, ground.shape) + change * (step > 3) for step in range(25)]
    patches = [sampled(picture(image.astype(np.uint8)), body) for image in images]
    look = Wsl(patches[0], POSE)
    for patch in patches[1:]:
        look.learn(patch, POSE, 0.1)
    expected = wsl_reference([patch.planes()[1].astype(float) for patch in patches], 0.1)
    # The kernel's bell curve is an approximation, which moves a few restarts by a frame.
    for found, plane, tolerance in zip(look.planes(), expected, (0.03, 0.03, 1), strict=False):
        assert np.mean(abs(found - plane) < tolerance) > 0.9
    assert abs(look.planes()[2] - patches[-1].planes()[1]).mean() < 8


def test_wsl_learns_nothing_where_it_cannot_see():
    body, hidden = Body(POSE, 40, 30, 30), picture(noise(1, 60, 80))
    hidden.seen = np.zeros((30, 40), np.uint8)
    look = Wsl(sampled(picture(noise(0, 60, 80)), body), POSE)
    before = look.copy()
    look.learn(sampled(hidden, body), POSE, 0.5)
    assert_allclose(look.planes(), before.planes(), atol=1e-4)


def step_reference(patch, body, pull, ties, look, alpha):
    """One step of eq. 3 with a prior, in the kernel's six parameters."""
    foreground, luma, _, _, seen, free, front = patch.planes().astype(float)
    cues = [(SHAPE, foreground, seen * free)]
    if look:
        _, _, mean, _, _, _, trust = look.planes().astype(float)
        cues.append((mean / 255, luma / 255, alpha * seen * front * trust / (1 + ((luma - mean) / 25) ** 2)))
    u, v = cells()[0] * body.stretch, cells()[1]
    matrix, vector = np.diag(ties), np.multiply(ties, pull)
    for template, values, weight in cues:
        down, across = np.gradient(template, CELL[1], CELL[0] * body.stretch)
        jacobian = np.array([across, down, across * u + down * v, across * u, down * u - across * v, across * v])
        weighted = jacobian * np.pad(weight[1:-1, 1:-1], 1)
        matrix = matrix + np.einsum("iyx,jyx->ij", weighted, jacobian)
        vector = vector + np.einsum("iyx,yx->i", weighted, template - values)
    return np.linalg.solve(matrix, vector)


@pytest.mark.parametrize("alpha", [0, 30], ids=["shape", "shape and appearance"])
def test_an_affine_step_matches_numpy(alpha):
    truth, body, ties = Body(POSE, 80, 60, 50, 1.2), Body(POSE, 81, 59, 52, 1.1), (50.0, 60.0, 70.0, 80.0, 90.0, 99.0)
    source, prior, before = portrait(truth), Body(POSE, 81 - 5.2, 59, 52, 1.1, 0.1), parameters(body)
    look, patch = Wsl(sampled(source, truth), POSE) if alpha else None, sampled(source, body)
    expected = step_reference(patch, body, (-0.1, 0, 0, 0, 0.1, 0), ties, look, alpha)
    affine.fit(patch, source, body, prior, ties, look, alpha, 1)
    assert_allclose((parameters(body) - before) / (52, 52, 1, 1, 1, 1), expected, atol=1e-4)


@pytest.mark.parametrize("blank", [False, True], ids=["by shape", "by appearance alone"])
@pytest.mark.parametrize("height", [24, 90])
def test_the_affine_fit_finds_the_warp(height, blank):
    truth = Body(POSE, 80, 60, height, 1.1, 0.15, -0.05)
    body, source = Body(POSE, 80 + 0.04 * height, 60 - 0.04 * height, 1.08 * height), portrait(truth, blank)
    look = Wsl(sampled(source, truth), POSE) if blank else None
    affine.fit(sampled(source, body), source, body, body.copy(), LOOSE, look, 1e5, 30)
    assert_allclose((parameters(body) - parameters(truth)) / (height, height, 1, 1, 1, 1), 0, atol=0.04)


def test_residuals_match_numpy():
    body = Body(POSE, 80, 60, 50)
    look, patch = Wsl(sampled(portrait(body), body), POSE), sampled(picture(noise(0, 120, 160)), body)
    (foreground, luma), (mean, trust) = patch.planes()[:2], look.planes()[[2, 6]]
    grey = (trust * np.minimum(((luma - mean) / 255) ** 2, 0.01)).sum() / (trust.sum() + 1)
    assert_allclose(affine.residuals(patch, POSE, look), (((SHAPE - foreground) ** 2).sum() / 513, grey), rtol=1e-3)


@pytest.mark.parametrize(("columns", "rows"), [(0, 0), (5, -3), (-8, 6)])
def test_the_search_finds_the_shift_and_scores_it_as_numpy_does(columns, rows):
    truth = Body(POSE, 80, 60, 40)
    source, body = portrait(truth), Body(POSE, 80 - columns * 40 * CELL[0], 60 - rows * 40 * CELL[1], 40)
    there = sampled(source, truth)
    look, foreground = Wsl(there, POSE), there.planes()[0]
    found = search.shift(sampled(source, body, margins=(8, 6)), body, look, 1, 0.01, 3, 3)
    assert (body.x, body.y) == pytest.approx((80, 60), abs=1e-3)
    likeness = np.minimum(look.planes()[6], 0.3 + 0.7 * foreground)[2:-2].sum()
    assert_allclose(found, np.array([(SHAPE * (foreground - 0.35)).sum(), likeness]) / SHAPE.sum(), atol=0.03)


def test_the_best_pose_is_the_closest_unless_it_costs_too_much():
    body = Body(POSE, 80, 60, 50)
    patch, poses = sampled(portrait(body), body), [pose(0.12), POSE, pose(0.23)]
    assert search.best_pose(patch, poses, [0, 0, 0]) == 1
    assert search.best_pose(patch, poses, [0, 1, 0]) == 2


def test_box_features_and_trees_match_numpy():
    body, chance = Body(POSE, 5, 30, 30, 1.2, -0.2), np.random.default_rng(0)
    patch, features = sampled(picture(noise(0, 60, 80)), body, margins=(4, 4)), np.empty(23, np.float32)
    boxes = chance.integers((0, 0, 0, 12, 20), (2, 12, 20, 25, 41), (20, 2, 5)).astype(np.uint8)
    trees.describe(patch, body, boxes, features)
    foreground, seen = patch.planes()[[0, 4]]
    planes = 0.3 + seen * (foreground - 0.3), seen
    sums = np.array(
        [[planes[p][top:bottom, left:right].sum() for p, left, top, right, bottom in pair] for pair in boxes]
    )
    assert_allclose(features, [30, 1.2, 0.2, *(sums[:, 0] - sums[:, 1])], atol=0.01)

    asks, values = chance.integers(0, 23, (30, 3)).astype(np.int16), chance.normal(0, 20, (30, 7)).astype(np.float32)
    answers, each = ramp(features[asks] - values[:, :3], 0, 1e-9).astype(int), np.arange(30)
    leaves = 3 + 2 * answers[:, 0] + answers[each, 1 + answers[:, 0]]
    assert trees.vote(features, asks, values) == pytest.approx(values[each, leaves].sum(), abs=1e-3)
