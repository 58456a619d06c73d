"""Writing files so that a failure or a power cut leaves the old one whole."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from edge_tracker.errors import InputError


class WriteError(InputError):
    """The disk refused."""


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Give an empty draft to write to, which takes the place of `path` only if the block succeeds.

    A file that is replaced keeps its owner and permissions. A `private` one is readable by its owner alone.
    A file that the shell has opened, as for `/dev/stdout >> log`, is not replaced: the draft is written on into it.
    """
    if path.is_dir():
        raise WriteError(f"cannot write {path}: it is a folder")
    if path.exists() and not path.is_file():  # such as /dev/null or a pipe, which must not be replaced
        yield path
        return
    if (descriptor := _descriptor_of(path)) is not None:
        with NamedTemporaryFile(suffix=path.suffix) as spool:
            yield Path(spool.name)
            with open(descriptor, "wb", closefd=False) as output:
                shutil.copyfileobj(spool, output)
        return
    target = path.resolve()
    draft = target.with_name(f".draft-{os.urandom(8).hex()}{target.suffix}")
    try:
        try:
            _create(draft, target, private)
        except OSError as error:
            raise WriteError(f"cannot write {path}: {error.strerror}") from None
        yield draft
        _sync(draft)
        draft.replace(target)
        _sync(target.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    try:
        with replacing(path, private=private) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from None


def remove_drafts(folder: Path) -> None:
    """Clear away what a killed writer left behind."""
    for draft in folder.glob(".draft-*"):
        with suppress(OSError):
            draft.unlink()


def _descriptor_of(path: Path) -> int | None:
    """The standard output or error, or the N of /dev/fd/N, if `path` leads to its file."""
    numbered = path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve()
    for descriptor in [int(path.name)] if numbered else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _create(draft: Path, target: Path, private: bool) -> None:
    inherits = target.exists() and not private
    draft.touch(0o600 if private or inherits else 0o666, exist_ok=False)
    if inherits:
        with suppress(PermissionError):
            os.chown(draft, target.stat().st_uid, target.stat().st_gid)
        shutil.copymode(target, draft)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
