"""What has happened since the last commit."""

from __future__ import annotations

import sqlite3
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from edge_tracker.history.database import COUNT_COLUMNS, DAY_MS, MINUTE_MS
from edge_tracker.history.dating import Shift

SUMS = ", ".join(f"{name} = {name} + excluded.{name}" for name in COUNT_COLUMNS[1:])
INSERT_MINUTE = f"INSERT INTO minutes VALUES (?, ?, ?{', ?' * len(COUNT_COLUMNS)})"
INSERT_SPELL = "INSERT OR REPLACE INTO spells VALUES (?, ?, ?, ?, ?)"
ADD_TO_MINUTE = f"{INSERT_MINUTE} ON CONFLICT DO UPDATE SET peak = max(peak, excluded.peak), {SUMS}"


class Entry(NamedTuple):
    number: int | None
    """None for a note, which is not published."""
    time: int
    stint: int
    body: str


@dataclass(slots=True)
class Spell:
    """A stretch of one status, within one UTC day."""

    start: int
    stint: int
    end: int
    status: str
    places: str
    """The ids of the places that were watched, parted by spaces."""


@dataclass(slots=True)
class Batch:
    events: deque[Entry] = field(default_factory=deque)
    notes: deque[Entry] = field(default_factory=deque)
    minutes: dict[tuple[int, int, int], list[int]] = field(default_factory=dict)
    """From minute, stint and place to what is added to the row's `COUNT_COLUMNS`."""
    spells: dict[tuple[int, int], Spell] = field(default_factory=dict)
    shifts: list[Shift] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.events or self.notes or self.minutes or self.spells or self.shifts)

    def counts(self, minute: int, stint: int, place: int) -> list[int]:
        return self.minutes.setdefault((minute, stint, place), [0] * len(COUNT_COLUMNS))

    def earliest_change(self) -> int | None:
        """To the counts or spells."""
        times = [minute * MINUTE_MS for minute, _, _ in self.minutes] + [spell.end for spell in self.spells.values()]
        times += [_before(shift) + min(round(1000 * shift.seconds), 0) for shift in self.shifts]
        return min(times, default=None)

    def keep_newest(self, most: int) -> None:
        """For when the disk has refused for a long time."""
        for entries in (self.events, self.notes):
            while len(entries) > most:
                entries.popleft()
        if len(self.minutes) > 10 * most or len(self.spells) > most:
            self.minutes.clear()
            self.spells.clear()  # too, so that the time reads as unobserved and not as quiet

    def clear(self) -> None:
        for part in (self.events, self.notes, self.minutes, self.spells, self.shifts):
            part.clear()

    def write(self, database: sqlite3.Connection) -> None:
        database.executemany("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?)", self.events)
        database.executemany("INSERT INTO notes VALUES (?, ?, ?)", [note[1:] for note in self.notes])
        database.executemany(ADD_TO_MINUTE, [(*key, *counts) for key, counts in self.minutes.items()])
        spells = [(one.start, one.stint, one.end, one.status, one.places) for one in self.spells.values()]
        database.executemany(INSERT_SPELL, spells)
        for shift in self.shifts:
            _move(database, shift)


def _before(shift: Shift) -> int:
    return round(1000 * shift.since) - DAY_MS  # an event can be dated before the frame that confirms it


def _move(database: sqlite3.Connection, shift: Shift) -> None:
    """Rows that have their time as key are taken out and put back, since an update would collide with its own rows."""
    where, step = (shift.stint, _before(shift)), round(1000 * shift.seconds)
    for table in ("events", "notes"):
        database.execute(f"UPDATE {table} SET time = time + ? WHERE stint = ? AND time >= ?", (step, *where))
    rows = database.execute(f"DELETE FROM minutes WHERE stint = ? AND minute >= ? / {MINUTE_MS} RETURNING *", where)
    database.executemany(INSERT_MINUTE, [(minute + shift.minutes, *rest) for minute, *rest in rows])
    rows = database.execute("DELETE FROM spells WHERE stint = ? AND start >= ? RETURNING *", where)
    step = shift.minutes * MINUTE_MS
    spells = [(start + step, stint, end + step, *rest) for start, stint, end, *rest in rows]
    database.executemany(INSERT_SPELL, spells)
