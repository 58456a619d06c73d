"""Reading a video file as frames."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.pictures import Converter


class VideoFile:
    """The frames of a file, timed from 0 and turned clockwise by `rotate` degrees. It can be read once."""

    def __init__(self, path: Path, *, rotate: int = 0) -> None:
        self._path, self._rotate = path, rotate
        try:
            self._container = av.open(f"file:{path}")
        except av.FFmpegError as error:
            raise InputError(f"video {path}: {error.strerror}") from None
        if not self._container.streams.video:
            raise InputError(f"video {path}: it holds no video")
        self._stream = self._container.streams.video[0]
        self._stream.thread_count = 1
        self.fps = float(self._stream.average_rate or 25)
        self.length = self._stream.frames or None
        """How many frames the file says it has."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        converter = Converter(self._rotate)
        for number, picture in enumerate(self._container.decode(self._stream)):
            yield converter.convert(picture, number / self.fps)
