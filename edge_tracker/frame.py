"""The picture that sources hand to the tracker."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.kernels import scaling
from edge_tracker.kernels.spans import Spans

WORKING_PIXELS = 288 * 216
SMALLEST_SIDE = 32
LARGEST_SIDE = 8192
LONGEST_ASPECT = 8

Plane = NDArray[np.uint8]


@lru_cache
def working_size(width: int, height: int) -> tuple[int, int]:
    """The even width and height at which a picture of this size is tracked."""
    short, long = sorted((width, height))
    if short < SMALLEST_SIDE or long > LARGEST_SIDE or long > LONGEST_ASPECT * short:
        raise InputError(
            f"a {width}x{height} picture cannot be tracked: each side must be {SMALLEST_SIDE} to {LARGEST_SIDE}"
            f" pixels, and at most {LONGEST_ASPECT} times the other"
        )
    scale = min(1.0, math.sqrt(WORKING_PIXELS / (width * height)))
    return 2 * int(width * scale / 2 + 1e-6), 2 * int(height * scale / 2 + 1e-6)


def image_size(image: Plane) -> tuple[int, int]:
    if (
        not isinstance(image, np.ndarray)
        or image.dtype != np.uint8
        or image.shape[2:] not in ((), (3,))
        or image.ndim < 2
    ):
        found = f"{image.dtype} {image.shape}" if isinstance(image, np.ndarray) else type(image).__name__
        raise InputError(f"image must be a uint8 array of rows and columns, BGR or grey, got {found}")
    return image.shape[1], image.shape[0]


@dataclass(frozen=True, slots=True)
class Frame:
    """A full-range YUV 4:2:0 picture and its time.

    The planes are cheapest at `working_size(*size)`; the tracker scales any others. Rows may be padded.
    """

    y: Plane
    u: Plane
    v: Plane
    seconds: float
    size: tuple[int, int]
    """Width and height of the picture as the camera took it, in square pixels. Tracks are given in these."""

    @classmethod
    def from_bgr(cls, image: Plane, seconds: float, within: Spans | None = None) -> Frame:
        """Scale and convert an image as OpenCV gives it. What is not `within` is left undefined."""
        size = image_size(image)
        width, height = working_size(*size)
        half = height // 2, width // 2
        if image.ndim == 2:
            u, v = np.full((2, *half), 128, np.uint8)
            return cls(_fitted(image, (width, height)), u, v, seconds, size)
        y, u, v = np.empty((height, width), np.uint8), np.empty(half, np.uint8), np.empty(half, np.uint8)
        scaling.to_yuv(np.ascontiguousarray(image), y, u, v, within)
        return cls(y, u, v, seconds, size)

    def at_working_size(self, seconds: float | None = None) -> Frame:
        """This frame with contiguous planes of the size that the tracker needs, and perhaps another time."""
        width, height = working_size(*self.size)
        half = width // 2, height // 2
        y, u, v = _fitted(self.y, (width, height)), _fitted(self.u, half), _fitted(self.v, half)
        return Frame(y, u, v, self.seconds if seconds is None else seconds, self.size)

    def to_bgr(self) -> Plane:
        """The picture at the size of its planes, for drawing on."""
        v, u = (cv2.resize(plane, self.y.shape[::-1]) for plane in (self.v, self.u))
        return np.asarray(cv2.cvtColor(cv2.merge([self.y, v, u]), cv2.COLOR_YCrCb2BGR), np.uint8)


def _fitted(plane: Plane, size: tuple[int, int]) -> Plane:
    if plane.dtype != np.uint8 or plane.ndim != 2 or not plane.size:
        raise InputError(f"a frame's planes must be uint8 with rows and columns, got {plane.dtype} {plane.shape}")
    if plane.shape[::-1] == size:
        return np.ascontiguousarray(plane)
    return np.asarray(cv2.resize(plane, size, interpolation=cv2.INTER_AREA), np.uint8)
