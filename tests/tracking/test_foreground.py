import cv2
import numpy as np

from edge_tracker import Frame
from edge_tracker.tracking.background.foreground import Foreground
from edge_tracker.tracking.detection.blobs import Blob, discs

FLOOR = np.full((216, 288), 60, np.uint8)
FLOOR[:, 130:160] = 160


def settled():
    foreground = Foreground()
    for number in range(30):
        foreground.update(Frame.from_bgr(FLOOR, number / 10))
    return foreground


def test_near_people_on_a_plain_floor_are_no_moved_camera():
    foreground, picture = settled(), FLOOR.copy()
    for left in 10, 170:
        picture[40:140, left : left + 105] = (
            np.random.default_rng(left).integers(0, 255, (10, 7)).repeat(10, 0).repeat(15, 1)
        )
    foreground.compare(Frame.from_bgr(picture, 3))
    assert not foreground.in_doubt(3)


def test_a_glance_gives_way_to_a_whole_frame_when_the_light_is_switched():
    foreground, boxes = settled(), [(40, 40, 100, 160)]
    assert foreground.is_steady(3)
    assert foreground.glance(lambda _: Frame.from_bgr(FLOOR, 3), boxes)
    assert not foreground.glance(lambda _: Frame.from_bgr(FLOOR // 3, 3.1), boxes)


def test_each_of_two_who_touch_from_above_gets_a_disc():
    mask = np.zeros((24, 44), np.uint8)
    for x in 11, 31:
        cv2.circle(mask, (x, 12), 10, (1,), cv2.FILLED)
    found = sorted(discs(Blob(4 * int(mask.sum()), (100, 50, 188, 98), mask), least=8))
    np.testing.assert_allclose(found, [(123, 75, 20), (163, 75, 20)], atol=3)
