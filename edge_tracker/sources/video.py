"""Reading a video file as frames."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import av

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.decoding import decode, frame_rate, open_input, video_stream
from edge_tracker.sources.pictures import Converter
from edge_tracker.sources.timeline import Timeline

log = logging.getLogger(__name__)

SLACK_SECONDS = 0.5
"""How much shorter than its header says a whole video may be."""


class VideoFile:
    """The frames of a file, timed from 0 and turned clockwise by `rotate` degrees. It can be read once."""

    def __init__(self, path: Path, *, rotate: int = 0) -> None:
        self._path, self._rotate = path, rotate
        with self._naming_the_file(), ExitStack() as stack:
            size = path.stat().st_size if path.is_file() else None
            if size == 0:
                raise InputError("the file is empty")
            self._container = stack.enter_context(open_input(f"file:{path}"))
            self._stream = video_stream(self._container)
            index = self._stream.index_entries
            if size and len(index) and index[-1].pos + index[-1].size > size:
                raise InputError("the file is truncated")
            stack.pop_all()
        self.fps = frame_rate(self._stream)
        self.length = self._stream.frames or round(self._promised_seconds() * self.fps) or None
        """How many frames the file says it has."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        converter, timeline, period = Converter(self._rotate), Timeline(), 1 / self.fps
        with self._naming_the_file():
            for picture in self._pictures():
                yield converter.convert(picture, timeline.place(picture.time, period))

    def _pictures(self) -> Iterator[av.VideoFrame]:
        decoded = damaged = end = 0
        for packet in self._container.demux(self._stream):
            pictures = decode(packet)
            damaged += pictures is None
            end = max(end, (packet.pts or packet.dts or 0) + (packet.duration or 0))
            for picture in pictures or ():
                decoded += 1
                yield picture
        reached, promised = float(end * (self._stream.time_base or 0)), self._promised_seconds()
        if reached < promised - SLACK_SECONDS - 1 / self.fps:
            raise InputError(f"the file is truncated: it ends after {reached:.1f} of {promised:.1f} seconds")
        if decoded < 2:
            raise InputError("it is a still picture" if decoded else "none of its frames can be decoded")
        if damaged:
            log.warning("video %s: %d damaged frames were skipped", self._path, damaged)

    def _promised_seconds(self) -> float:
        """The length in the header, for the formats that have no index to be checked against."""
        stream, kind = self._stream, self._container.format.name
        if kind == "avi":
            return float(stream.frames * (stream.time_base or 0))
        clock = re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", ""))
        if kind.startswith("matroska") and clock:
            hours, minutes, seconds = map(float, clock.groups())
            return min(3600 * hours + 60 * minutes + seconds, (self._container.duration or 0) / av.time_base)
        return 0.0

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except (av.InvalidDataError, av.EOFError):
            raise InputError(f"video {self._path}: it is not a video, or it is damaged or truncated") from None
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"video {self._path}: {error.strerror}") from None
        except ValueError as error:
            raise InputError(f"video {self._path}: {error}") from None
