"""The spare copy: a second file with the journal's totals and counts, and without its events."""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from edge_tracker.history import database as db
from edge_tracker.history.batch import INSERT_MINUTE, INSERT_SPELL
from edge_tracker.history.database import DAY_MS, MINUTE_MS, Damaged
from edge_tracker.history.record import ALWAYS, Record
from edge_tracker.history.recovery import building

MOST_ROWS = 5000
"""Copied in one go, so that frames are not held up."""
CHECK_SECONDS = 0.1
NEVER = -ALWAYS
MINUTES = f"minutes WHERE minute >= ?1 / {MINUTE_MS} AND minute < ?2 / {MINUTE_MS}"
SPELLS = f"spells WHERE start >= ?1 - {DAY_MS} AND start < ?2 AND end >= ?1"


class Changes(NamedTuple):
    since: int
    until: int
    minutes: list[Any]
    spells: list[Any]
    oldest: tuple[int | None, int | None]
    """The journal's first minute and first spell. It has dropped earlier ones for its size."""


class Spare:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._fields: dict[str, str] = {}
        self._database: sqlite3.Connection | None = None

    def update(self, journal: sqlite3.Connection, record: Record, fields: dict[str, str]) -> None:
        """Copy the saved `fields` and some of the counts that have changed, and move `record.changed_since` on.

        A bad spare is made anew. The journal is read first, so that its own damage never costs the spare.
        """
        changes = None if record.changed_since is None else _read_changes(journal, record.changed_since)
        try:
            with db.sorting_errors():
                self._database = spare = self._database or self._open(record)
                with db.transaction(spare, durable=False):
                    db.write_fields(spare, dict(fields.items() - self._fields.items()))
                    if changes:
                        _write_changes(spare, changes)
        except Damaged:
            self.close()
            record.changed_since, changes = ALWAYS, _read_changes(journal, ALWAYS)
            with building(self._path) as fresh:
                db.write_fields(fresh, fields)
                _write_changes(fresh, changes)
        self._fields = dict(fields)
        record.changed_since = changes.until if changes and changes.until < NEVER else None

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _open(self, record: Record) -> sqlite3.Connection:
        if not self._path.exists():
            raise Damaged("it is missing")
        self._database, self._fields = db.open_to_write(self._path), {}
        db.check(self._database, CHECK_SECONDS)
        if db.read_fields(self._database).get("id") != record.id:
            raise Damaged("it is of another journal")
        return self._database


def _read_changes(journal: sqlite3.Connection, since: int) -> Changes:
    limit = journal.execute(
        f"SELECT minute + 1 FROM {MINUTES} ORDER BY minute LIMIT 1 OFFSET {MOST_ROWS}", (since, NEVER)
    )
    times = since, next((minute * MINUTE_MS for (minute,) in limit.fetchall()), NEVER)
    minutes, spells = (journal.execute(f"SELECT * FROM {rows}", times).fetchall() for rows in (MINUTES, SPELLS))
    keys = [row[:3] for row in minutes]
    if {type(value) for row in minutes for value in row} - {int} or keys != sorted(set(keys)):
        raise Damaged("its counts are out of order")  # which SQLite's quick check does not look for
    oldest = journal.execute("SELECT (SELECT min(minute) FROM minutes), (SELECT min(start) FROM spells)").fetchone()
    return Changes(*times, minutes, spells, oldest)


def _write_changes(spare: sqlite3.Connection, changes: Changes) -> None:
    for rows in (MINUTES, SPELLS):
        spare.execute(f"DELETE FROM {rows}", (changes.since, changes.until))
    spare.executemany(INSERT_MINUTE, changes.minutes)
    spare.executemany(INSERT_SPELL, changes.spells)
    spare.execute("DELETE FROM minutes WHERE minute < ?", changes.oldest[:1])
    spare.execute("DELETE FROM spells WHERE start < ?", changes.oldest[1:])
