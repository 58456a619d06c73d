"""The state folder: totals.json is the user's data, and scene.npz is a cache of what the tracker has learned."""

from __future__ import annotations

import fcntl
import io
import json
import logging
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from edge_tracker import Tracker
from edge_tracker.counting import Totals
from edge_tracker.errors import InputError
from edge_tracker.files import remove_drafts, write_atomically
from edge_tracker.tracking.shapes import read_arrays

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
MOST_RECORD_BYTES = 1 << 20
MOST_SCENE_BYTES = 16 << 20


@dataclass(slots=True)
class Record:
    """What totals.json holds."""

    totals: Totals = field(default_factory=Totals)
    last_reset: str | None = None
    """The date of the last daily reset."""
    name: str | None = None
    """Under which the broker last heard from us, so that a renamed device can clear its old topics."""
    entities: list[str] = field(default_factory=list)
    """What Home Assistant has been told of, oldest first, so that removed zones can be withdrawn."""


class Store:
    """One process at a time holds the folder, since two would overwrite each other's totals."""

    def __init__(self, folder: Path) -> None:
        self._record_path, self._scene_path = folder / "totals.json", folder / "scene.npz"
        self._saved = b""
        self.damage: str | None = None
        """What was wrong with the totals, if they had to be set aside."""
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = os.open(folder, os.O_RDONLY)
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise InputError(f"state folder {folder}: {cause}") from None
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(self._lock)
            raise InputError(f"state folder {folder}: another edge-tracker is using it") from None
        remove_drafts(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._lock)

    def load_record(self) -> Record:
        record = Record()
        if self._record_path.exists():
            try:
                record = _decode(_head(self._record_path, MOST_RECORD_BYTES))
            except InputError as error:
                raise InputError(f"{self._record_path}: {error}") from None
            except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
                aside = self._record_path.with_name(f"totals.damaged-{time.time_ns()}.json")
                self._record_path.rename(aside)
                self.damage = f"{self._record_path} was damaged and is kept as {aside.name}; totals start from zero"
        self._saved = _encode(record)
        return record

    def save_record(self, record: Record) -> None:
        """Write only what has changed, to spare the SD card."""
        if (data := _encode(record)) != self._saved:
            write_atomically(self._record_path, data)
            self._saved = data

    def load_scene(self, tracker: Tracker, *, occupants: bool) -> None:
        if self._scene_path.exists():
            try:
                arrays = read_arrays(_head(self._scene_path, MOST_SCENE_BYTES), MOST_SCENE_BYTES)
                tracker.restore_scene(arrays, occupants=occupants)
            except (InputError, OSError) as error:
                log.warning("%s cannot be used, so the scene is learned afresh: %s", self._scene_path, error)

    def save_scene(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        if arrays:
            data = io.BytesIO()
            np.savez(data, **arrays)  # type: ignore[arg-type]
            write_atomically(self._scene_path, data.getvalue(), private=True)

    def forget_scene(self) -> None:
        self._scene_path.unlink(missing_ok=True)


def _head(path: Path, most_bytes: int) -> bytes:
    with path.open("rb") as file:
        return file.read(most_bytes)


def _encode(record: Record) -> bytes:
    totals = {"version": FORMAT_VERSION, "lines": record.totals.lines, "room": record.totals.room}
    notes = {"last_reset": record.last_reset, "name": record.name, "entities": record.entities}
    return json.dumps(totals | notes).encode() + b"\n"


def _decode(data: bytes) -> Record:
    fields = json.loads(data)
    if _whole(fields["version"]) > FORMAT_VERSION:
        raise InputError("a later release wrote it; upgrade edge-tracker, or move the file away to start from zero")
    totals = Totals(room=_whole(fields["room"]))
    for name, counts in fields["lines"].items():
        totals.lines[name] = {"in": _whole(counts["in"]), "out": _whole(counts["out"])}
    reset = fields.get("last_reset")
    name = fields.get("name")
    return Record(
        totals,
        None if reset is None else date.fromisoformat(reset).isoformat(),
        None if name is None else _matching(r"[^/+#\0\ud800-\udfff]{1,64}", name),
        [_matching(r"\w+-\w+", key) for key in fields.get("entities", ())],
    )


def _matching(pattern: str, text: str) -> str:
    if not re.fullmatch(pattern, text):
        raise ValueError(text)
    return text


def _whole(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(value)
    return value
