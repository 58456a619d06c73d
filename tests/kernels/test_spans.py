"""Work within spans gives what work on the whole picture gives there, and touches nothing far from them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from edge_tracker.kernels import background, scaling, smoothing
from edge_tracker.kernels.spans import Spans

ROWS, COLUMNS = 48, 70
BOXES = [[(18.5, 10, 30, 21)], [(-9, -9, 5, 5), (50, 2, 99, 99)], [(0, 0, COLUMNS, ROWS)]]


def foreground(image, within):
    luma, raw, smooth = np.full((3, ROWS, COLUMNS), 77, np.uint8)
    u, v = np.full((2, ROWS // 2, COLUMNS // 2), 77, np.uint8)
    models = np.full((4, ROWS, COLUMNS), 30, np.float32), np.full((3, *u.shape), 4, np.float32)
    scaling.to_yuv(image, luma, u, v, within)
    background.probability(luma, u, v, *models, raw, 0, within)
    smoothing.smooth(raw, smooth, within)
    return luma, raw, smooth


@pytest.mark.parametrize("boxes", BOXES)
@pytest.mark.parametrize("scale", [1, 1.3, 3])
def test_the_boxes_get_the_foreground_of_the_whole_picture(boxes, scale):
    image = np.random.default_rng(0).integers(60, 256, (int(scale * ROWS), int(scale * COLUMNS), 3), np.uint8)
    spans = Spans(ROWS, COLUMNS)
    spans.enclose(boxes)
    for left, top, right, bottom in np.clip(boxes, 0, None).astype(int):
        inside = np.s_[top + 1 : bottom - 1, left + 1 : right - 1]
        for part, whole in zip(foreground(image, spans), foreground(image, None), strict=True):
            assert_array_equal(part[inside], whole[inside])


def test_the_rest_is_left_alone():
    spans = Spans(ROWS, COLUMNS)
    spans.enclose(BOXES[2])
    assert spans.enclose([*BOXES[0], (80, 0, 90, 9)]) == 16 * 12
    for plane in foreground(np.zeros((ROWS, COLUMNS, 3), np.uint8), spans):
        plane[8:24, 14:34] = 77
        assert (plane == 77).all()
