"""Writing a video file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from edge_tracker.errors import InputError
from edge_tracker.files import replacing
from edge_tracker.frame import Frame, Plane

SUFFIXES = (".mp4", ".mkv", ".mov")
TICKS = 60_000
"""A second. MPEG-4 takes no more than 65,535."""
MP4_IN_PIECES = {"flush_packets": "1", "frag_duration": "1000000", "movflags": "empty_moov+default_base_moof"}
MKV_IN_PIECES = {"flush_packets": "1", "cluster_time_limit": "1000"}
"""Each piece is a second long."""


class VideoWriter:
    """H.264, or MPEG-4 where PyAV has no x264, as on 32-bit ARM. It has the size of the first picture."""

    def __init__(self, container: OutputContainer, fps: float, **x264_options: str) -> None:
        self._container, self._fps = container, fps
        rate = Fraction(fps).limit_denominator(1001)
        self._x264 = "libx264" in av.codecs_available
        if self._x264:
            options = x264_options if "qp" in x264_options else {"crf": "20", **x264_options}
            self._stream = container.add_stream("libx264", rate, options=options)
        else:
            self._stream = container.add_stream("mpeg4", rate, options={"qmin": "2", "qmax": "2"})
        self._stream.codec_context.time_base = Fraction(1, TICKS)
        self._written, self._start, self._tick = 0, 0.0, -TICKS

    def write(self, image: Plane | Frame | av.VideoFrame, seconds: float | None = None) -> None:
        """Add a BGR image or a frame. An image without a time follows the one before at the frame rate."""
        if isinstance(image, Frame):
            packed = np.concatenate([image.y.ravel(), image.u.ravel(), image.v.ravel()])
            picture = av.VideoFrame.from_ndarray(packed.reshape(-1, image.y.shape[1]), "yuvj420p")
            seconds = image.seconds
            if not self._x264:  # MPEG-4 has no full range
                picture = picture.reformat(format="yuv420p", src_color_range="JPEG", dst_color_range="MPEG")
        elif isinstance(image, av.VideoFrame):
            picture = image
        else:
            picture = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(image), "bgr24")
        if seconds is None:
            seconds = self._written / self._fps
        if not self._written:
            self._start, encoder = seconds, self._stream.codec_context
            encoder.width, encoder.height = picture.width // 2 * 2, picture.height // 2 * 2
            encoder.pix_fmt = "yuvj420p" if picture.format.name == "yuvj420p" else "yuv420p"
        self._tick = max(round((seconds - self._start) * TICKS), self._tick + TICKS // 1000)
        picture.pts, picture.time_base = self._tick, Fraction(1, TICKS)
        self._container.mux(self._stream.encode(picture))
        self._written += 1

    def _flush(self) -> None:
        if not self._written:
            raise InputError("there was no picture to write")
        self._container.mux(self._stream.encode(None))


@contextmanager
def write_video(path: Path, fps: float, *, preset: str = "veryfast", **x264_options: str) -> Iterator[VideoWriter]:
    """The file appears, or replaces an older one, only if the block succeeds. `preset` is x264's."""
    with _naming(path), replacing(path) as draft, av.open(f"file:{draft}", "w") as container:
        writer = VideoWriter(container, fps, preset=preset, **x264_options)
        yield writer
        writer._flush()


@contextmanager
def record_video(path: Path, fps: float) -> Iterator[VideoWriter]:
    """A new file that is playable as it grows, so that a kill or a full disk costs only the last second or two."""
    with _naming(path):
        try:
            path.touch(exist_ok=False)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        options = MKV_IN_PIECES if path.suffix.lower() == ".mkv" else MP4_IN_PIECES
        container = av.open(f"file:{path}", "w", container_options=options)
        try:
            writer = VideoWriter(container, fps, preset="veryfast", tune="zerolatency")
            yield writer
            writer._flush()
            container.close()
        except BaseException:
            with suppress(av.FFmpegError):
                container.close()
            if not path.stat().st_size:
                path.unlink()
            raise


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot write {path}: a video's name must end in one of {', '.join(SUFFIXES)}")
    try:
        yield
    except av.FFmpegError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
