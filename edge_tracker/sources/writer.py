"""Writing a video file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from edge_tracker.errors import InputError
from edge_tracker.files import replacing
from edge_tracker.frame import Frame, Plane

SUFFIXES = (".mp4", ".mkv", ".mov")
TICKS = 90_000


class VideoWriter:
    """H.264 at the size of the first picture. Made by `write_video`."""

    def __init__(self, container: OutputContainer, fps: float, preset: str) -> None:
        self._container, self._fps = container, fps
        rate = Fraction(fps).limit_denominator(1001)
        self._stream = container.add_stream("h264", rate, options={"preset": preset, "crf": "20"})
        self._stream.codec_context.time_base = Fraction(1, TICKS)
        self._written, self._start, self._tick = 0, 0.0, -TICKS

    def write(self, image: Plane | Frame, seconds: float | None = None) -> None:
        """Add a BGR image or a frame. An image without a time follows the one before at the frame rate."""
        if isinstance(image, Frame):
            packed = np.concatenate([image.y.ravel(), image.u.ravel(), image.v.ravel()])
            picture = av.VideoFrame.from_ndarray(packed.reshape(-1, image.y.shape[1]), "yuvj420p")
            seconds = image.seconds
        else:
            picture = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(image), "bgr24")
        if seconds is None:
            seconds = self._written / self._fps
        if not self._written:
            self._start, encoder = seconds, self._stream.codec_context
            encoder.width, encoder.height = picture.width // 2 * 2, picture.height // 2 * 2
            encoder.pix_fmt = "yuvj420p" if isinstance(image, Frame) else "yuv420p"
        self._tick = max(round((seconds - self._start) * TICKS), self._tick + TICKS // 1000)
        picture.pts, picture.time_base = self._tick, Fraction(1, TICKS)
        self._container.mux(self._stream.encode(picture))
        self._written += 1

    def _flush(self) -> None:
        if not self._written:
            raise InputError("there was no picture to write")
        self._container.mux(self._stream.encode(None))


@contextmanager
def write_video(path: Path, fps: float, *, preset: str = "veryfast") -> Iterator[VideoWriter]:
    """The file appears, or replaces an older one, only if the block succeeds. `preset` is x264's."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot write {path}: a video's name must end in one of {', '.join(SUFFIXES)}")
    try:
        with replacing(path) as draft, av.open(f"file:{draft}", "w") as container:
            writer = VideoWriter(container, fps, preset)
            yield writer
            writer._flush()
    except av.FFmpegError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
