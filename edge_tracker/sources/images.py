"""Reading a folder of images, or a MOTChallenge sequence, as frames."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from av import VideoFrame

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.pictures import Converter
from edge_tracker.sources.timeline import FrameGrid

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
NUMBER_FIELD = re.compile(r"%0?\d*d")
"""As in FFmpeg's `%06d.jpg`."""


class ImageSequence:
    """The images of a folder or a pattern in the order of their numbers, used as a `VideoFile` is."""

    def __init__(self, path: Path, *, rotate: int = 0, fps: float | None = None) -> None:
        self._rotate = rotate
        folder, pattern = (path, ".*") if path.is_dir() else (path.parent, _as_regex(path.name))
        try:
            folder, noted_fps = _sequence_info(folder)
            names = [file.name for file in folder.iterdir() if file.suffix.lower() in SUFFIXES]
        except OSError as error:
            raise InputError(f"images {path}: {error.strerror}") from None
        # A Mac leaves a hidden twin of each file on other systems' disks.
        names = sorted((name for name in names if re.fullmatch(pattern, name) and name[0] != "."), key=_by_number)
        if len(names) < 2:
            raise InputError(f"images {path}: a sequence needs two or more ({', '.join(SUFFIXES)}), not {len(names)}")
        if not (fps := fps or noted_fps):
            raise InputError(f"images {path}: give their frame rate with --fps")
        self._files = [folder / name for name in names]
        self.fps, self.length = fps, len(names)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[Frame]:
        converter, grid, size = Converter(self._rotate), FrameGrid(self.fps), None
        for number, file in enumerate(self._files):
            try:
                frame = converter.convert(_read(file), grid.snap(number / self.fps), 1.0)
                if frame.size != (size := size or frame.size):
                    raise InputError("it is {}x{}, but those before it are {}x{}".format(*frame.size, *size))
            except OSError as error:
                raise InputError(f"image {file}: {error.strerror}") from None
            except InputError as error:
                raise InputError(f"image {file}: {error}") from None
            yield frame


def _read(file: Path) -> VideoFrame:
    data = np.frombuffer(file.read_bytes(), np.uint8)
    if not data.size or (image := cv2.imdecode(data, cv2.IMREAD_COLOR)) is None:
        raise InputError("it is not an image, or it is damaged")
    return VideoFrame.from_numpy_buffer(np.asarray(image, np.uint8), "bgr24")


def _as_regex(pattern: str) -> str:
    return r"\d+".join(map(re.escape, NUMBER_FIELD.split(pattern)))


def _by_number(name: str) -> list[str | int]:
    """So that 9.jpg comes before 10.jpg."""
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split(r"(\d+)", name))]


def _sequence_info(folder: Path) -> tuple[Path, float | None]:
    """The images' folder and rate, by MOTChallenge's seqinfo.ini in `folder` or, if it names that, above it."""
    for home in (folder, folder.resolve().parent):
        if (file := home / "seqinfo.ini").is_file():
            info = configparser.ConfigParser(interpolation=None)
            try:
                info.read(file, "utf-8-sig")
                images, fps = (
                    home / info.get("Sequence", "imDir", fallback="img1"),
                    info.getfloat("Sequence", "frameRate"),
                )
            except (configparser.Error, ValueError):
                fps = 0.0
            if not 0 < fps <= 1000:
                raise InputError(f"{file}: it needs a frameRate above 0 and up to 1000 under [Sequence]")
            if home == folder or images == folder.resolve():
                return images, fps
    return folder / "img1" if (folder / "img1").is_dir() else folder, None
