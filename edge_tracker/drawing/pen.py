"""Strokes and labels that keep their proportions at any picture size."""

from __future__ import annotations

import math
import unicodedata
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from edge_tracker.frame import Plane

Colour = tuple[int, int, int]
"""Blue, green and red."""

INK: Colour = (32, 24, 18)
WHITE: Colour = (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX
SUBPIXEL_BITS = 4


class Pen:
    """Draws on `image` in place. Lengths are in units: a unit is a pixel of a 640x480 picture."""

    def __init__(self, image: Plane) -> None:
        self.image = image
        self.height, self.width = image.shape[:2]
        self.unit = max(0.7, math.sqrt(self.width * self.height / (640 * 480)))

    def stroke(self, points: ArrayLike, colour: Colour, width: float = 1, *, closed: bool = False) -> None:
        thickness = max(1, round(width * self.unit))
        cv2.polylines(self.image, [_fixed(points)], closed, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def fill(self, points: ArrayLike, colour: Colour, opacity: float = 1) -> None:
        x, y, width, height = cv2.boundingRect(np.asarray(points, np.float32))
        left, top, right, bottom = (max(side, 0) for side in (x, y, x + width + 1, y + height + 1))
        if (region := self.image[top:bottom, left:right]).size:
            filled = region.copy()
            cv2.fillPoly(filled, [_fixed(np.asarray(points) - (left, top))], colour, cv2.LINE_AA, SUBPIXEL_BITS)
            region[:] = cv2.addWeighted(filled, opacity, region, 1 - opacity, 0)

    def label(self, text: str, x: float, y: float, colour: Colour, *, align: tuple[float, float] = (0, 1)) -> None:
        """The point of the label at `align`, in shares of its size, goes at (x, y), or as near as keeps it in view."""
        tag = _tag(text, colour, self.unit)[: self.height, : self.width]
        height, width = tag.shape[:2]
        left = min(max(0, round(x - align[0] * width)), self.width - width)
        top = min(max(0, round(y - align[1] * height)), self.height - height)
        self.image[top : top + height, left : left + width] = tag


@lru_cache(maxsize=256)
def _tag(text: str, colour: Colour, unit: float) -> Plane:
    # OpenCV 4 has only ASCII glyphs, and "Kuche" reads better than "K??che".
    text = "".join(sign for sign in unicodedata.normalize("NFD", text) if not "\u0300" <= sign <= "\u036f")
    scale, thickness, margin = 0.45 * unit, max(1, int(unit)), round(4 * unit)
    (width, _), _ = cv2.getTextSize(text, FONT, scale, thickness)
    tag = np.full((round(18 * unit), width + 2 * margin, 3), colour, np.uint8)
    letters = WHITE if colour == INK else INK
    cv2.putText(tag, text, (margin, round(13 * unit)), FONT, scale, letters, thickness, cv2.LINE_AA)
    return tag


def _fixed(points: ArrayLike) -> NDArray[np.int32]:
    return np.asarray(np.asarray(points) * (1 << SUBPIXEL_BITS), np.int32)
