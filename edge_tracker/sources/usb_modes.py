"""Choosing among the sizes and formats that a USB camera offers."""

from __future__ import annotations

import fcntl
import math
import os
import struct
from itertools import count

VIDIOC_ENUM_FRAMESIZES = 0xC02C564A
FRAME_SIZE = struct.Struct("I4s3I24x")
"""`v4l2_frmsizeenum`: index, pixel format, type, width and height."""
DISCRETE = 1
USUAL_SIZE = 640, 480
MOST_RAW_BYTES_A_SECOND = 20e6
"""USB 2 carries little more from one camera, which lowers its frame rate to fit."""

Size = tuple[int, int]


def mode_options(device: str, fps: float) -> dict[str, str]:
    """FFmpeg's options for a small mode with the whole view. A camera crops its sensor to fill any other shape."""
    descriptor = os.open(device, os.O_RDWR | os.O_NONBLOCK)
    try:
        raw, compressed = _sizes(descriptor, b"YUYV"), _sizes(descriptor, b"MJPG")
    finally:
        os.close(descriptor)
    width, height = size = _smallest_whole_view(raw | compressed or {USUAL_SIZE})
    options = {"video_size": f"{width}x{height}"}
    if size in raw and (2 * width * height * fps <= MOST_RAW_BYTES_A_SECOND or size not in compressed):
        return options | {"input_format": "yuyv422"}  # nothing to decode
    return options | {"input_format": "mjpeg"} if size in compressed else options


def _smallest_whole_view(sizes: set[Size]) -> Size:
    largest = max(sizes, key=math.prod)
    whole = [size for size in sizes if math.isclose(size[0] / size[1], largest[0] / largest[1], rel_tol=0.03)]
    return min((size for size in whole if size[0] >= USUAL_SIZE[0]), default=largest)


def _sizes(descriptor: int, pixel_format: bytes) -> set[Size]:
    sizes: set[Size] = set()
    for index in count():
        try:
            answer = fcntl.ioctl(descriptor, VIDIOC_ENUM_FRAMESIZES, FRAME_SIZE.pack(index, pixel_format, 0, 0, 0))
        except OSError:  # the end of the list
            break
        _, _, kind, width, height = FRAME_SIZE.unpack(answer)
        if kind != DISCRETE:
            break
        sizes.add((width, height))
    return sizes
