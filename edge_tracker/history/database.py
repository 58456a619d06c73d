"""The journal's file format. docs/history.md describes it. Times are Unix milliseconds."""

from __future__ import annotations

import json
import re
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from edge_tracker.errors import InputError

JOURNAL, SPARE = "journal.sqlite", "spare.sqlite"
FORMAT_VERSION = 1
MINUTE_MS, DAY_MS = 60_000, 86_400_000
LONGEST_ROW = 1 << 20

STAY_LIMITS = 10, 30, 60, 300, 900
"""In seconds. Stays are counted in the six classes that these part."""
STAY_COLUMNS = tuple(f"stays{index}" for index in range(len(STAY_LIMITS) + 1))
COUNT_COLUMNS = "peak", "ins", "outs", "occupied_ms", "stay_ms", *STAY_COLUMNS
TABLES = {
    "record": "key TEXT NOT NULL UNIQUE, value TEXT NOT NULL, crc INT NOT NULL) STRICT",
    "spells": "start INT, stint INT, end INT NOT NULL, status TEXT NOT NULL, places TEXT NOT NULL, "
    "PRIMARY KEY (start, stint)) STRICT, WITHOUT ROWID",
    "minutes": f"minute INT, stint INT, place INT, {', '.join(f'{name} INT NOT NULL' for name in COUNT_COLUMNS)}, "
    "PRIMARY KEY (minute, stint, place)) STRICT, WITHOUT ROWID",
    "notes": "time INT NOT NULL, stint INT NOT NULL, body TEXT NOT NULL) STRICT",
    "events": "number INTEGER PRIMARY KEY, time INT NOT NULL, stint INT NOT NULL, body TEXT NOT NULL) STRICT",
}
SCHEMA = [f"CREATE TABLE {name} ({columns}" for name, columns in TABLES.items()]
SCHEMA += [f"CREATE INDEX {name}_by_time ON {name} (time)" for name in ("notes", "events")]

DISK_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}

encode = json.JSONEncoder(separators=(",", ":")).encode


class Damaged(Exception):
    """What the file holds is wrong. A disk that will not read or write it raises OSError."""


@contextmanager
def sorting_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in DISK_FAULTS:
            raise OSError(None, str(error)) from None
        raise Damaged(re.split(r"[(:'\n]", str(error))[0].strip()) from None  # the rest quotes the damage
    except (json.JSONDecodeError, UnicodeDecodeError, MemoryError):
        raise Damaged("an entry cannot be read") from None


def create(path: Path | None) -> sqlite3.Connection:
    """An empty journal, in memory if there is no path."""
    database = _connect(f"{path.absolute().as_uri()}?mode=rwc" if path else ":memory:")
    database.execute("PRAGMA page_size = 1024")  # a commit writes whole pages, and an event is a tenth of this
    database.executescript(f"BEGIN; {'; '.join(SCHEMA)}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT")
    return database


def open_to_write(path: Path) -> sqlite3.Connection:
    database = _checked(path, "mode=rw")
    try:
        database.execute("PRAGMA journal_mode = WAL")  # so that readers never hold the daemon up
        database.execute("PRAGMA journal_size_limit = 4000000")
    except BaseException:
        database.close()
        raise
    return database


def open_to_read(path: Path) -> sqlite3.Connection:
    try:
        return _checked(path, "mode=ro")
    except sqlite3.OperationalError:
        log = Path(f"{path}-wal")
        if log.exists() and log.stat().st_size:
            raise
    return _checked(path, "mode=ro&immutable=1")  # on a read-only disk, SQLite cannot make the files that it shares


@contextmanager
def transaction(database: sqlite3.Connection, *, durable: bool) -> Iterator[None]:
    """One that is not `durable` outlives a kill but perhaps not a power cut, and costs no wait for the disk."""
    database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def read_fields(database: sqlite3.Connection) -> dict[str, Any]:
    fields = {}
    for key, value, crc in database.execute("SELECT key, value, crc FROM record LIMIT 100"):
        if crc != _crc(key, value):
            raise Damaged("its totals fail their checksum")
        fields[key] = json.loads(value)
    if not fields.keys() >= {"totals", "places"}:
        raise Damaged("its totals are missing")
    return fields


def write_fields(database: sqlite3.Connection, fields: Mapping[str, str]) -> None:
    database.executemany(
        "INSERT INTO record VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value, crc = excluded.crc",
        [(key, value, _crc(key, value)) for key, value in fields.items()],
    )


def check(database: sqlite3.Connection, seconds: float) -> None:
    """Raise Damaged if a fault is found in that time. The tables that matter most come first."""
    with time_limit(database, seconds):
        for table in TABLES:
            if database.execute(f"PRAGMA quick_check({table})").fetchone()[0] != "ok":
                raise Damaged(f"its table of {table} is malformed")


@contextmanager
def time_limit(database: sqlite3.Connection, seconds: float) -> Iterator[None]:
    """End the block quietly once the time is up."""
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        yield
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_INTERRUPT:
            raise
    finally:
        with suppress(sqlite3.Error):
            database.set_progress_handler(None, 0)


def _connect(uri: str) -> sqlite3.Connection:
    database = sqlite3.connect(uri, timeout=0.2, isolation_level=None, check_same_thread=False, uri=True)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_ROW)
    return database


def _checked(path: Path, mode: str) -> sqlite3.Connection:
    database = _connect(f"{path.absolute().as_uri()}?{mode}")
    try:
        schema = {row[0] for row in database.execute("SELECT sql FROM sqlite_master LIMIT 100")}
        # Damage can turn the version into any number.
        if FORMAT_VERSION < database.execute("PRAGMA user_version").fetchone()[0] < 100:
            raise InputError(f"{path}: a later release wrote it; upgrade edge-tracker, or use another state folder")
        if not schema >= set(SCHEMA):
            raise Damaged("its tables are missing or changed")
    except BaseException:
        database.close()
        raise
    return database


def _crc(key: object, value: object) -> int:
    return zlib.crc32(f"{key}={value}".encode())
