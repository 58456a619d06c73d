"""Decoded pictures to upright frames at the working size, with no trip through BGR."""

from __future__ import annotations

from dataclasses import dataclass
from typing import cast

import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from edge_tracker.frame import Frame, Plane, working_size

DRAWING_SIDE = 960
MOST_PIXEL_ASPECT = 4
SQUEEZED = {(width, height): 4 / 3 for width in (640, 704, 720) for height in (240, 288)} | {
    (640, 720): 16 / 9,
    (944, 1080): 16 / 9,
    (960, 1080): 16 / 9,
}
"""The true shapes of the sizes in which recorders keep every other row or column, often without saying so."""


@dataclass(frozen=True, slots=True)
class DecodedFrame(Frame):
    """A frame that still has the picture it was scaled from."""

    picture: VideoFrame
    rotate: int


class Converter:
    """Scales the pictures of one stream, and turns them clockwise by `rotate` degrees."""

    def __init__(self, rotate: int = 0) -> None:
        self._rotate = rotate
        self._scaler = VideoReformatter()

    def convert(self, picture: VideoFrame, seconds: float, pixel_aspect: float | None = None) -> DecodedFrame:
        rotate = (self._rotate - picture.rotation) % 360  # phones note how they were held
        size = _shown_size(picture.width, picture.height, pixel_aspect)
        y, u, v = turned(_planes(self._scaler, picture, working_size(*size)), rotate)
        return DecodedFrame(y, u, v, seconds, turned_size(size, rotate), picture, rotate)


def for_drawing(frame: Frame) -> Plane:
    """A BGR picture to draw on: the source's own, up to `DRAWING_SIDE` pixels long, if the frame still has it."""
    if not isinstance(frame, DecodedFrame):
        return frame.to_bgr()
    picture, (width, height) = frame.picture, turned_size(frame.size, frame.rotate)
    scale = min(1.0, DRAWING_SIDE / max(frame.size))
    size = 2 * int(width * scale / 2), 2 * int(height * scale / 2)
    image = VideoReformatter().reformat(picture, *size, "bgr24", interpolation="AREA", threads=1).to_ndarray()
    return turned([np.array(image, np.uint8)], frame.rotate)[0]


def stored_size(frame: Frame) -> tuple[int, int]:
    """The upright picture's size as the video holds it. It differs from `frame.size` if its pixels are not square."""
    if not isinstance(frame, DecodedFrame):
        return frame.size
    return turned_size((frame.picture.width, frame.picture.height), frame.rotate)


def turned(planes: list[Plane], rotate: int) -> list[Plane]:
    return [np.ascontiguousarray(np.rot90(plane, -(rotate // 90))) for plane in planes] if rotate else planes


def turned_size(size: tuple[int, int], rotate: int) -> tuple[int, int]:
    return (size[1], size[0]) if rotate // 90 % 2 else size


def _shown_size(width: int, height: int, pixel_aspect: float | None) -> tuple[int, int]:
    """In square pixels, without which nobody has the shape of a person."""
    if pixel_aspect is None or not 1 / MOST_PIXEL_ASPECT <= pixel_aspect <= MOST_PIXEL_ASPECT:
        pixel_aspect = SQUEEZED.get((width, height), width / height) * height / width
    return (round(width * pixel_aspect), height) if pixel_aspect > 1 else (width, round(height / pixel_aspect))


def _planes(scaler: VideoReformatter, picture: VideoFrame, size: tuple[int, int]) -> list[Plane]:
    scaled = scaler.reformat(picture, *size, "yuvj420p", interpolation="AREA", threads=1)  # "j" is full range
    return [np.ndarray((p.height, p.width), np.uint8, cast(bytes, p), strides=(p.line_size, 1)) for p in scaled.planes]
