"""Making a journal from the best that the state folder has: a damaged one, the spare copy, or totals.json."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from edge_tracker.files import replacing
from edge_tracker.history import database as db
from edge_tracker.history.database import JOURNAL, SPARE, Damaged
from edge_tracker.history.migration import MIGRATED, TOTALS, read_totals
from edge_tracker.history.record import ALWAYS, KEYS, Record

SALVAGE_SECONDS = 2.0
"""For each table, from each end. All together stay within systemd's watchdog."""
LAST_RESORT_SECONDS = 15.0
"""For the counts, if there is no spare copy to start from."""
SIDE_FILES = "-wal", "-shm", "-journal"
SALVAGED = {"spells": "start", "minutes": "minute", "notes": "rowid", "events": "number"}


def best_record(folder: Path) -> tuple[Record, str | None]:
    """The newest totals that can be read, and the name of their file. It writes nothing."""
    for name in (JOURNAL, SPARE, TOTALS):
        with suppress(Damaged, OSError), db.sorting_errors():
            if name == TOTALS:
                return read_totals(folder / name), name
            with closing(db.open_to_read(folder / name)) as database:
                return Record.decode(db.read_fields(database)), name
    return Record(), None


def rebuild(folder: Path, record: Record, source: str | None) -> str | None:
    """Write a sound journal with this record and all the history that can be read. Name the file that was set aside."""
    path, stamp = folder / JOURNAL, time.time_ns()
    aside = None
    with ExitStack() as stack:
        spare = _sound(folder / SPARE, stack)
        fresh = stack.enter_context(building(path, spare))
        if not spare:
            _salvage(folder / SPARE, fresh, LAST_RESORT_SECONDS)
        _salvage(path, fresh, SALVAGE_SECONDS if spare else LAST_RESORT_SECONDS)
        record.last_number = max(record.last_number, fresh.execute("SELECT max(number) FROM events").fetchone()[0] or 0)
        record.changed_since = ALWAYS
        db.write_fields(fresh, record.encode(KEYS))
        for name in (JOURNAL, SPARE, TOTALS) if source is None else (JOURNAL,):
            if (bad := folder / name).exists():
                kept = bad.with_stem(f"{bad.stem}.damaged-{stamp}")
                for suffix in (*SIDE_FILES, ""):
                    with suppress(FileNotFoundError):
                        Path(f"{bad}{suffix}").rename(f"{kept}{suffix}")
                aside = aside or kept.name
    if source == TOTALS:
        (folder / TOTALS).rename(folder / MIGRATED)
    return aside


@contextmanager
def building(path: Path, model: sqlite3.Connection | None = None) -> Iterator[sqlite3.Connection]:
    """A journal, empty or a copy of `model`, that takes the place of `path` if the block succeeds."""
    with replacing(path) as draft:
        with closing(db.create(draft)) as database:
            if model:
                model.backup(database)
                database.execute("PRAGMA journal_mode = DELETE")  # the draft must be one file
            with db.transaction(database, durable=False):
                yield database
        for suffix in SIDE_FILES:  # SQLite would apply the old file's log to the new one
            Path(f"{path}{suffix}").unlink(missing_ok=True)


def _sound(path: Path, stack: ExitStack) -> sqlite3.Connection | None:
    with suppress(Damaged, OSError), db.sorting_errors():
        database = stack.enter_context(closing(db.open_to_read(path)))
        db.read_fields(database)
        db.check(database, LAST_RESORT_SECONDS)
        return database
    return None


def _salvage(path: Path, fresh: sqlite3.Connection, seconds_for_counts: float) -> None:
    """Read each table from both ends, up to the damage."""
    try:
        old = db.open_to_read(path)
    except (sqlite3.Error, Damaged, UnicodeDecodeError, MemoryError):
        return
    with closing(old):
        for table, key in SALVAGED.items():
            seconds = seconds_for_counts if table == "minutes" else SALVAGE_SECONDS
            for order in ("DESC", "ASC"):
                if _copy_rows(old, fresh, table, f"{key} {order}", seconds):
                    break


def _copy_rows(old: sqlite3.Connection, fresh: sqlite3.Connection, table: str, order: str, seconds: float) -> bool:
    """Say whether the end was reached."""
    names = [row[1] for row in fresh.execute(f"PRAGMA table_info({table})")] + ["rowid"] * (table == "notes")
    columns, marks = ", ".join(names), ", ".join("?" * len(names))
    with suppress(Damaged), db.sorting_errors(), db.time_limit(old, seconds):
        rows = old.execute(f"SELECT {columns} FROM {table} ORDER BY {order}")
        fresh.executemany(f"INSERT OR REPLACE INTO {table} ({columns}) VALUES ({marks})", rows)
        return True
    return False
