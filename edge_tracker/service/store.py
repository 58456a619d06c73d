"""The state folder: the journal is the user's data, and scene.npz is a cache of what the tracker has learned."""

from __future__ import annotations

import errno
import fcntl
import io
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from edge_tracker import Tracker
from edge_tracker.errors import InputError
from edge_tracker.files import remove_drafts, write_atomically
from edge_tracker.history.journal import Journal
from edge_tracker.tracking.layers.shapes import read_arrays

log = logging.getLogger(__name__)

MOST_SCENE_BYTES = 16 << 20


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """One process at a time holds a folder, since two would overwrite each other's totals."""
    lock = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"state folder {folder}: another edge-tracker is using it") from None
        yield
    finally:
        os.close(lock)


class Store:
    """Without a folder, it keeps the journal in memory and no scene."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._scene_path = folder / "scene.npz" if folder else None
        with ExitStack() as stack:
            try:
                if folder:
                    folder.mkdir(0o700, parents=True, exist_ok=True)
                    stack.enter_context(holding(folder))
                    remove_drafts(folder)
            except OSError as error:
                if error.errno not in (errno.EROFS, errno.ENOSPC):  # the journal reports these, and counting goes on
                    cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
                    raise InputError(f"state folder {folder}: {cause}") from None
            self.journal = stack.enter_context(Journal(folder))
            self._held = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def load_scene(self, tracker: Tracker, *, occupants: bool) -> None:
        if self._scene_path and self._scene_path.exists():
            try:
                arrays = read_arrays(_head(self._scene_path, MOST_SCENE_BYTES), MOST_SCENE_BYTES)
                tracker.restore_scene(arrays, occupants=occupants)
            except (InputError, OSError) as error:
                log.warning("%s cannot be used, so the scene is learned afresh: %s", self._scene_path, error)

    def save_scene(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        if self._scene_path and arrays:
            data = io.BytesIO()
            np.savez(data, **arrays)  # type: ignore[arg-type]
            write_atomically(self._scene_path, data.getvalue(), private=True)

    def forget_scene(self) -> None:
        if self._scene_path:
            self._scene_path.unlink(missing_ok=True)


def _head(path: Path, most_bytes: int) -> bytes:
    with path.open("rb") as file:
        return file.read(most_bytes)
