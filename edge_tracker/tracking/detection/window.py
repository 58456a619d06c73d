"""A part of the frame, at the scale at which the network is shown it."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking.boxes import Bounds
from edge_tracker.tracking.detection.network import MID_GREY, STRIDE

STEP = 4 * STRIDE
LEAST_SIDE = 2 * STEP


class Window(NamedTuple):
    box: tuple[int, int, int, int]
    """In the frame, with even sides."""
    zoom: float
    size: tuple[int, int]
    """Of the input, which is padded where the frame is too small to fill it."""

    @classmethod
    def round(cls, box: Bounds, zoom: float, picture: Bounds) -> Window:
        """The smallest that holds what is in the picture of `box`."""
        left, right, width = _span(box[0], box[2], zoom, picture[2])
        top, bottom, height = _span(box[1], box[3], zoom, picture[3])
        return cls((left, top, right, bottom), zoom, (width, height))

    @property
    def pixels(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def _filled(self) -> tuple[int, int]:
        left, top, right, bottom = self.box
        return min(round((right - left) * self.zoom), self.size[0]), min(
            round((bottom - top) * self.zoom), self.size[1]
        )

    @property
    def _scales(self) -> tuple[float, float]:
        """`zoom`, as rounding leaves it across and down."""
        (left, top, right, bottom), (width, height) = self.box, self._filled
        return width / (right - left), height / (bottom - top)

    def cut(self, frame: Frame) -> Plane:
        (left, top, right, bottom), (width, height) = self.box, self._filled
        how = cv2.INTER_AREA if self.zoom < 0.6 else cv2.INTER_LINEAR
        planes = [cv2.resize(frame.y[top:bottom, left:right], (width, height), interpolation=how)]
        planes += [
            cv2.resize(plane[top // 2 : bottom // 2, left // 2 : right // 2], (width, height))
            for plane in (frame.v, frame.u)
        ]
        picture = cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)
        if (width, height) != self.size:
            grey = (min(MID_GREY, cv2.mean(planes[0])[0]),) * 3
            picture = cv2.copyMakeBorder(
                picture, 0, self.size[1] - height, 0, self.size[0] - width, cv2.BORDER_CONSTANT, value=grey
            )
        return np.asarray(picture, np.uint8)

    def to_frame(self, box: Bounds) -> Bounds:
        (x, y), (across, down) = self.box[:2], self._scales
        return x + box[0] / across, y + box[1] / down, x + box[2] / across, y + box[3] / down

    def to_input(self, box: Bounds) -> Bounds:
        (x, y), (across, down) = self.box[:2], self._scales
        return (box[0] - x) * across, (box[1] - y) * down, (box[2] - x) * across, (box[3] - y) * down


def _span(start: float, end: float, zoom: float, limit: float) -> tuple[int, int, int]:
    start, end = max(start, 0), min(end, limit)
    side = max(LEAST_SIDE, STEP * math.ceil((end - start) * zoom / STEP - 0.1))
    extent = min(2 * math.ceil(side / zoom / 2), int(limit))
    first = 2 * round(min(max((start + end - extent) / 2, 0), limit - extent) / 2)
    return first, first + extent, side
