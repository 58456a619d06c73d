from types import SimpleNamespace

import numpy as np
import pytest

from edge_tracker.frame import Frame
from edge_tracker.tracking.detection.network import Detection
from edge_tracker.training.blobs import Blob
from edge_tracker.training.subject import Recogniser

PERSON = Detection((100, 50, 130, 140), 2, -3, -5)


@pytest.mark.parametrize(
    ("rows", "detections", "expected"),
    [
        (90, [PERSON], (True, True)),
        (40, [PERSON], (True, False)),
        (90, [PERSON, PERSON._replace(box=(115, 50, 145, 140))], (True, False)),
        (90, [PERSON._replace(other=3)], (False, False)),
        (90, [], (False, False)),
    ],
    ids=["whole", "half", "pair", "animal", "nothing"],
)
def test_a_blob_is_a_lone_person_only_if_one_detection_fills_it(rows, detections, expected):
    blob = Blob(0, 100, 50, np.full((rows, 30), 255, np.uint8), None, 30 * rows, False, False)
    frame = Frame.from_bgr(np.zeros((216, 288, 3), np.uint8), 0)
    [marked] = Recogniser(SimpleNamespace(detect=lambda _: detections)).mark([blob], frame)
    assert (marked.on_person, marked.lone_person) == expected
