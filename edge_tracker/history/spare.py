"""The spare copy: a second file with the journal's totals and counts, and without its events."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from edge_tracker.history import database as db
from edge_tracker.history.batch import INSERT_MINUTE
from edge_tracker.history.database import DAY_MS, MINUTE_MS, Damaged
from edge_tracker.history.record import ALWAYS, KEYS, Record
from edge_tracker.history.recovery import building


class Spare:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None

    def update(self, journal: sqlite3.Connection, record: Record) -> None:
        """Copy what has changed. If it raises Damaged, the journal is at fault: a bad spare is made anew."""
        try:
            with db.sorting_errors():
                self._database = self._database or self._open(record)
                with db.transaction(self._database, durable=False):
                    _copy(journal, self._database, record, record.changed_since)
        except Damaged:
            self.close()
            with db.sorting_errors(), building(self._path) as fresh:
                _copy(journal, fresh, record, ALWAYS)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _open(self, record: Record) -> sqlite3.Connection:
        if not self._path.exists():
            raise Damaged("it is missing")
        self._database = db.open_to_write(self._path)
        db.check(self._database, 0.3)
        if db.read_fields(self._database).get("id") != record.id:
            raise Damaged("it is of another journal")
        return self._database


def _copy(journal: sqlite3.Connection, spare: sqlite3.Connection, record: Record, since: int | None) -> None:
    db.write_fields(spare, record.encode(KEYS))
    if since is None:
        return
    minutes, spells = "minutes WHERE minute >= ?", f"spells WHERE start >= ?1 - {DAY_MS} AND end >= ?1"
    for rows, start, insert in (
        (minutes, since // MINUTE_MS, INSERT_MINUTE),
        (spells, since, "INSERT OR REPLACE INTO spells VALUES (?, ?, ?, ?, ?)"),
    ):
        spare.execute(f"DELETE FROM {rows}", [start])
        spare.executemany(insert, journal.execute(f"SELECT * FROM {rows}", [start]))
    for table, key in (("minutes", "minute"), ("spells", "start")):  # what the journal has dropped for its size
        spare.execute(
            f"DELETE FROM {table} WHERE {key} < ?", journal.execute(f"SELECT min({key}) FROM {table}").fetchone()
        )
