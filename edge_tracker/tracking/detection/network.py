"""The person network: a picture in, boxes out. `tools/train_network.py` trains it."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.kernels import detections
from edge_tracker.tracking.boxes import Bounds, cells

STRIDE = 8
"""Input pixels to a cell of the output. Each side of the input is a multiple of four cells."""
PERSON, ANIMAL, VEHICLE, FROM_ABOVE = range(4)
SIDES = slice(4, 8)
"""The output's planes: four logits, then the distances from the cell to the box's left, top, right and bottom."""
SIDE_UNIT = 32.0
MID_GREY = 115.0
LEVELLED_BLACK, LEVELLED_WHITE, MOST_GAIN = 20.0, 220.0, 8.0
LEAST_LOGIT = -1.5
SAME_IOU, VOTING_IOU = 0.45, 0.6
MOST_DETECTIONS = 40


class Detection(NamedTuple):
    box: Bounds
    """Round the visible part of a person."""
    person: float
    other: float
    """For an animal or a vehicle. All three are logits."""
    from_above: float


class Answer(NamedTuple):
    detections: list[Detection]
    """Likeliest first."""
    planes: NDArray[np.float32]

    def highest(self, box: Bounds) -> tuple[float, float]:
        """The logits for a person and for something else, in the middle of a box."""
        left, top, right, bottom = box
        across, down = (max((STRIDE - side) / 2, -side / 4) for side in (right - left, bottom - top))
        core = self.planes[:, *cells((left - across, top - down, right + across, bottom + down), STRIDE)]
        return float(core[PERSON].max(initial=-9)), float(core[ANIMAL : VEHICLE + 1].max(initial=-9))


def levelled(picture: Plane) -> NDArray[np.float32]:
    """The network's input for a BGR picture, with more contrast if it is dim or washed out."""
    darkest, white, _, _ = cv2.minMaxLoc(cv2.blur(picture[::4, ::4], (2, 2)).reshape(1, -1))
    black = min(max(darkest - LEVELLED_BLACK, 0), 0.4 * white)
    gain = min(max(LEVELLED_WHITE / (white - black + 1), 1), MOST_GAIN)
    planes = np.array([cv2.split(picture)], np.float32)
    planes *= gain
    planes -= gain * black + MID_GREY
    return planes


class Network:
    def __init__(self, path: Path | None = None) -> None:
        self._path = str(path or files("edge_tracker") / "models" / "people.onnx")
        self._net = cv2.dnn.readNetFromONNX(self._path)

    def detect(self, picture: Plane) -> list[Detection]:
        """Everyone who may be in a BGR picture, likeliest first."""
        return self.ask(picture).detections

    def ask(self, picture: Plane) -> Answer:
        self._net.setInput(levelled(picture))
        planes = np.asarray(self._net.forward()[0], np.float32)
        return Answer(list(_decode(planes)), planes)


def _decode(planes: NDArray[np.float32]) -> Iterator[Detection]:
    peaks = detections.suppress(planes, STRIDE, SIDE_UNIT, LEAST_LOGIT, SAME_IOU, VOTING_IOU, MOST_DETECTIONS)
    for row, column, box in peaks:
        person, animal, vehicle, from_above = planes[: SIDES.start, row, column].tolist()
        yield Detection(box, person, max(animal, vehicle), from_above)
