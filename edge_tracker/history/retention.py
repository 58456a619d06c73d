"""Keeping the journal within its age and size."""

from __future__ import annotations

import sqlite3
from typing import NamedTuple

from edge_tracker.history.database import DAY_MS, MINUTE_MS

MOST_ROWS = 2000
"""Deleted from a table in one go, so that frames are not held up."""


class Retention(NamedTuple):
    event_days: int = 90
    megabytes: int = 500


def trim(database: sqlite3.Connection, retention: Retention) -> bool:
    """Delete some of what is too old or too much, events before counts. Say whether there was any."""
    cutoff = _first_kept(database, retention.event_days)
    if sum(_delete_oldest(database, table, cutoff) for table in ("events", "notes")):
        return True
    if _used_bytes(database) <= retention.megabytes * 1_000_000:
        return False
    if any(_delete_oldest(database, table, 2**62) for table in ("events", "notes")):
        return True
    ends = "SELECT minute AS start FROM minutes UNION ALL SELECT start / 60000 FROM spells ORDER BY 1 LIMIT 1"
    if not (oldest := database.execute(ends).fetchone()):
        return False
    end = (oldest[0] * MINUTE_MS // DAY_MS + 1) * DAY_MS  # no spell spans it, so the deleted day reads as unobserved
    database.execute("DELETE FROM minutes WHERE minute < ?", [end // MINUTE_MS])
    database.execute("DELETE FROM spells WHERE start < ?", [end])
    return True


def _first_kept(database: sqlite3.Connection, days: int) -> int:
    """It counts days that have entries, not days by the clock, so a clock that jumps ahead deletes nothing."""
    latest = "SELECT max(time) AS time FROM {} WHERE time < :start"
    query = f"SELECT max(time) FROM ({latest.format('events')} UNION ALL {latest.format('notes')})"
    start = 2**62
    for _ in range(days + 1):  # and today
        if (time := database.execute(query, {"start": start}).fetchone()[0]) is None:
            break
        start = time - time % DAY_MS
    return start


def _delete_oldest(database: sqlite3.Connection, table: str, before: int) -> int:
    oldest = f"SELECT rowid FROM {table} WHERE time < ? ORDER BY time LIMIT {MOST_ROWS}"
    return database.execute(f"DELETE FROM {table} WHERE rowid IN ({oldest})", [before]).rowcount


def _used_bytes(database: sqlite3.Connection) -> int:
    sizes = "pragma_page_count, pragma_freelist_count, pragma_page_size"
    query = f"SELECT (page_count - freelist_count) * page_size FROM {sizes}"
    return int(database.execute(query).fetchone()[0])
