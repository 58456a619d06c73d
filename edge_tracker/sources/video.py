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
from edge_tracker.sources.decoding import Decoder, frame_rate, open_input, video_stream
from edge_tracker.sources.freeze import FreezeWatch
from edge_tracker.sources.pictures import Converter
from edge_tracker.sources.timeline import FrameGrid, Timeline

log = logging.getLogger(__name__)

SLACK_SECONDS = 0.5
"""How much shorter than its header says a whole video may be."""


class VideoFile:
    """The frames of a file, timed from 0 and turned clockwise by `rotate` degrees. It can be read once.

    `fps` overrules the file's own times.
    """

    def __init__(self, path: Path, *, rotate: int = 0, fps: float | None = None) -> None:
        self._path, self._rotate, self._retimed = path, rotate, fps is not None
        with self._naming_the_file(), ExitStack() as stack:
            size = path.stat().st_size if path.is_file() else None
            if size == 0:
                raise InputError("the file is empty")
            self._container = stack.enter_context(open_input(f"file:{path}"))
            self._stream = video_stream(self._container)
            index, kind = self._stream.index_entries, self._container.format.name
            if size and len(index) and index[-1].pos + index[-1].size > size:
                if self._stream.frames or "mp4" not in kind:
                    raise InputError("the file is truncated")
                # An MP4 in fragments promises no length: it is made to be cut off, as by a full disk.
                log.warning("video %s: it breaks off in the middle of a frame, and is read up to there", path)
            stack.pop_all()
        self._own_fps = frame_rate(self._stream)
        self.fps = fps or self._own_fps
        self.length = round(self._promised_seconds() * self._own_fps) or self._stream.frames or None
        """How many frames the file says it has."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        converter, decoder, freeze = Converter(self._rotate), Decoder(self._stream), FreezeWatch()
        timeline, grid = Timeline(), FrameGrid(self.fps if self._retimed else self._stream_rate())
        warned = False
        with self._naming_the_file():
            for picture, stamp in self._pictures(decoder):
                seconds = grid.snap(timeline.place(None if self._retimed else stamp, 1 / self.fps))
                frame = converter.convert(picture, seconds, decoder.pixel_aspect)
                freeze.watch(frame, key=picture.key_frame)
                if freeze.frozen and not warned:
                    log.warning("video %s: the picture is frozen at %.0f s, so nobody is counted", self._path, seconds)
                warned = freeze.frozen
                yield frame

    def _pictures(self, decoder: Decoder) -> Iterator[tuple[av.VideoFrame, float | None]]:
        decoded = patched = end = 0
        for packet in self._container.demux(self._stream):
            end = max(end, (packet.pts or packet.dts or 0) + (packet.duration or 0))
            pictures = decoder.decode(packet)
            decoded += len(pictures)
            patched += sum(picture.is_corrupt for picture, _ in pictures)
            yield from pictures
        reached, promised = float(end * (self._stream.time_base or 0)), self._promised_seconds()
        if reached < promised - SLACK_SECONDS - 1 / self._own_fps:
            raise InputError(f"the file is truncated: it ends after {reached:.1f} of {promised:.1f} seconds")
        if decoded < 2:
            raise InputError("it is a still picture" if decoded else "none of its frames can be decoded")
        if damaged := decoder.lost + patched:
            log.warning("video %s: %d frames are damaged, so crossings may be missed", self._path, damaged)

    def _stream_rate(self) -> float:
        """The rate on whose beat the frames lie, even if some are missing."""
        return float(self._stream.guessed_rate or self._own_fps)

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
