import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from edge_tracker.kernels import boxes, detections
from edge_tracker.kernels.regions import Grid
from tests.kernels.pictures import noise

any_box = st.tuples(*[st.integers(-30, 90)] * 2, *[st.integers(1, 60)] * 2).map(
    lambda box: (box[0], box[1], box[0] + box[2], box[1] + box[3])
)


def painted(box):
    rows, columns = np.indices((200, 200)) - 40
    return (columns >= box[0]) & (columns < box[2]) & (rows >= box[1]) & (rows < box[3])


@settings(max_examples=30)
@given(any_box, any_box)
def test_overlaps_match_counted_pixels(a, b):
    first, second = painted(a), painted(b)
    shared = (first & second).sum()
    assert (boxes.area(a), boxes.shared_area(a, b)) == (first.sum(), shared)
    assert boxes.iou(a, b) == pytest.approx(shared / (first | second).sum())
    assert boxes.nesting(a, b) == pytest.approx(shared / min(first.sum(), second.sum()))
    assert boxes.area(boxes.clipped(a, b)) >= max(shared, 1)


@settings(max_examples=30)
@given(any_box)
def test_a_grid_fills_and_counts_the_cells_whose_centres_are_in_a_box(box):
    grid, inside = Grid(np.zeros((7, 9)), 8), painted(boxes.grown(box, 2.25))
    rows, columns = np.indices((7, 9)) * 8 + 44
    grid.fill(box, 2.25, 5)
    assert_array_equal(grid.values, 5 * inside[rows, columns])
    assert grid.count(box, 2.25, 5) == (inside[rows, columns].sum(),) * 2
    assert grid.count(box, 2.25, 6)[0] == 0


def test_a_stamp_spares_the_cells_that_another_grid_holds():
    levels, times = noise(0, 2, 7, 9)
    grid, expected = Grid(np.zeros((7, 9)), 8), (levels >= 100) & (times < 150)
    assert grid.stamp(levels, 100, 3, Grid(times * 1.0, 8), 150) == expected.sum()
    assert_array_equal(grid.values, 3 * expected)


def test_cells_that_agree_vote_on_one_box_and_others_give_their_own():
    planes = np.full((8, 4, 8), -9, np.float32)
    for column, logit, sides in (1, 1, (8, 8, 8, 8)), (2, 1 - np.log(3), (12, 8, 0, 8)), (6, 0, (4, 4, 4, 4)):
        planes[0, 1, column], planes[4:, 1, column] = logit, sides
    first, second = detections.suppress(planes, 8, 1, -1.5, 0.45, 0.6, 9)
    assert (first[:2], second) == ((1, 1), (1, 6, (48, 8, 56, 16)))
    assert first[2] == pytest.approx((5, 4, 20, 20))
    assert len(detections.suppress(planes, 8, 1, -1.5, 0.45, 0.6, 1)) == 1
