"""A video to draw in, at a size and rate that cost no more than tracking does."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from edge_tracker.frame import Frame, Plane
from edge_tracker.sources.pictures import DecodedFrame, turned, turned_size
from edge_tracker.sources.writer import VideoWriter, write_video

MOST_PIXELS = 480 * 360
MOST_FPS = 15.5
SCRATCH_BYTES = 8 << 20


class Film:
    """Takes every frame of a slow source, and every second or third of a fast one."""

    def __init__(self, video: VideoWriter, every: int) -> None:
        self._video, self._every, self._offered = video, every, 0
        self._scaler, self._colourer = VideoReformatter(), VideoReformatter()  # setting one up costs more than using it

    def canvas(self, frame: Frame) -> Plane | None:
        """A BGR picture to draw on and `add`, or None for a frame that is left out."""
        self._offered += 1
        if (self._offered - 1) % self._every:
            return None
        if not isinstance(frame, DecodedFrame):
            return frame.to_bgr()
        scale = min(1.0, math.sqrt(MOST_PIXELS / math.prod(frame.size)))
        width, height = (2 * int(side * scale / 2 + 1e-6) for side in turned_size(frame.size, frame.rotate))
        # In two steps, each of which has a fast path.
        scaled = self._scaler.reformat(frame.picture, width, height, "yuv420p", interpolation="AREA", threads=1)
        scaled = self._colourer.reformat(scaled, format="bgr24", threads=1)
        return turned([np.asarray(scaled.to_ndarray(), np.uint8)], frame.rotate)[0]

    def add(self, image: Plane, seconds: float) -> None:
        # Several times as fast as the encoder's own conversion.
        planes = np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), np.uint8)
        self._video.write(VideoFrame.from_numpy_buffer(planes, "yuv420p"), seconds)


@contextmanager
def write_film(path: Path, fps: float) -> Iterator[Film]:
    every = math.ceil(fps / MOST_FPS)
    # Once it has freed a block this large, glibc keeps each frame's scratch pictures and need not fault them in anew.
    np.empty(SCRATCH_BYTES, np.uint8)
    # A fixed quantiser spares x264 its first look at each picture, which is half of its work.
    with write_video(path, fps / every, preset="ultrafast", qp="27", threads="1") as video:
        yield Film(video, every)
