"""Connected pieces of the foreground map."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking import boxes
from edge_tracker.training.silhouettes import SOLID

SMALLEST_AREA = 50
"""In working pixels. Anything smaller has no outline worth learning."""
MOST_BLOBS = 60
SURE = 176
"""Above the foreground value of most shadows."""
BRIDGE = np.ones((7, 3), np.uint8)
"""Joins the parts of a body that a belt or a neck of the background's colour has separated."""
THINNEST_LIMB = 0.08
"""Of a blob's size. Anything thinner is speckle or a streak of shadow."""
BLACK = 20
EDGE = 2


@dataclass(frozen=True, eq=False)
class Blob:
    seconds: float
    left: int
    top: int
    mask: Plane
    """The foreground map inside the blob's box, with other blobs erased."""
    picture: Plane | None
    area: int
    cut_at_side: bool
    cut_at_end: bool
    """It touches the top or the bottom of the picture."""
    on_person: bool = False
    lone_person: bool = False
    """The network sees one person who fills its box, and nobody else there."""

    @property
    def centre(self) -> complex:
        return complex(self.left + self.mask.shape[1] / 2, self.top + self.mask.shape[0] / 2)

    @property
    def size(self) -> float:
        return math.sqrt(self.area)

    @property
    def box(self) -> boxes.Bounds:
        return self.left, self.top, self.left + self.mask.shape[1], self.top + len(self.mask)

    def overlap(self, other: Blob) -> float:
        return boxes.iou(self.box, other.box)


def find_blobs(foreground: Plane, frame: Frame) -> list[Blob]:
    """Largest first."""
    sure = (foreground >= SURE).astype(np.uint8)
    if cv2.countNonZero(sure) < SMALLEST_AREA:
        return []
    whole = frame.to_bgr()
    # Black bars round a video cut people off just as its edge does.
    x, y, columns, rows = cv2.boundingRect((frame.y > BLACK).astype(np.uint8))
    blobs = []
    for left, top, rough in _pieces(np.asarray(cv2.morphologyEx(cv2.medianBlur(sure, 3), cv2.MORPH_CLOSE, BRIDGE))):
        for right_by, down_by, inside in _pieces(_without_wisps(rough)):
            (height, width), column, row = inside.shape, left + right_by, top + down_by
            box = np.s_[row : row + height, column : column + width]
            mask = foreground[box] * inside
            if (area := int(np.count_nonzero(mask >= SOLID))) >= SMALLEST_AREA:
                # A body is solid wherever it is likely; its contrast with this background is no part of its shape.
                mask = np.asarray(cv2.add(mask, mask), np.uint8)
                side = min(column - x, x + columns - column - width) < EDGE
                end = min(row - y, y + rows - row - height) < EDGE
                picture = whole[box].copy()
                blobs.append(Blob(frame.seconds, column, row, mask, picture, area, side, end))
    return sorted(blobs, key=lambda blob: -blob.area)[:MOST_BLOBS]


def _pieces(solid: Plane) -> Iterator[tuple[int, int, Plane]]:
    """Left, top and the filled outline of each connected piece."""
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if width * height >= SMALLEST_AREA:
            inside = np.zeros((height, width), np.uint8)
            cv2.drawContours(inside, [outline], 0, (1,), cv2.FILLED, offset=(-left, -top))
            yield left, top, inside


def _without_wisps(piece: Plane) -> Plane:
    side = int(THINNEST_LIMB * math.sqrt(cv2.countNonZero(piece))) | 1
    return np.asarray(cv2.morphologyEx(piece, cv2.MORPH_OPEN, np.ones((side, side), np.uint8), borderValue=(0,)))
