"""Reading a journal, also while the service writes to it. Times are Unix seconds.

Every query is short, since one that stayed open would keep the service from reusing its log.
"""

from __future__ import annotations

import heapq
import json
import logging
import math
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from edge_tracker.errors import InputError
from edge_tracker.history import database as db
from edge_tracker.history.database import COUNT_COLUMNS, DAY_MS, JOURNAL, SPARE, Damaged
from edge_tracker.history.intervals import Intervals
from edge_tracker.history.periods import YEARS, Unit, periods
from edge_tracker.history.places import VIEW, Place

log = logging.getLogger(__name__)

Result = TypeVar("Result")

ENTRIES_AT_A_TIME, MINUTES_AT_A_TIME = 2000, 120
EARLIEST, LATEST = ((year - 1970) * 31_556_952 for year in (YEARS.start, YEARS.stop))
"""Entries outside these are from a clock that was never set."""
SUMS = ", ".join(["CAST(max(peak) AS INT)", *(f"total({name})" for name in COUNT_COLUMNS[1:])])


class Counts(NamedTuple):
    peak: int = 0
    ins: int = 0
    outs: int = 0
    occupied_seconds: float = 0.0
    stay_seconds: float = 0.0
    stays: tuple[int, ...] = ()
    """How many ended, in each class of length."""

    @property
    def mean_stay(self) -> float | None:
        return self.stay_seconds / stays if (stays := sum(self.stays)) else None


class Correction(NamedTuple):
    time: float
    by_hand: bool
    before: int
    after: int
    unmatched_exits: int
    """From a room that read empty, since the correction before."""


class Coverage:
    """When the camera could count, in a stretch of time."""

    def __init__(self, spells: list[tuple[int, int, str, str]]) -> None:
        self._spells = spells
        self._layouts = {places: places.split() for _, _, _, places in spells}
        self._seen: dict[tuple[str, ...], Intervals] = {}

    def includes(self, place: int) -> bool:
        return any(str(place) in places for places in self._layouts.values())

    def seen(self, place: int) -> Intervals:
        """In milliseconds."""
        layouts = tuple(text for text, places in self._layouts.items() if str(place) in places)
        if layouts not in self._seen:
            self._seen[layouts] = Intervals(one[:2] for one in self._spells if one[2] == "ok" and one[3] in layouts)
        return self._seen[layouts]

    def blind(self) -> dict[str, Intervals]:
        """By status. Time with no status at all is when the service did not run, or had no frames."""
        statuses = {status for _, _, status, _ in self._spells} - {"ok"}
        return {status: Intervals(one[:2] for one in self._spells if one[2] == status) for status in statuses}


class History:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / JOURNAL
        self._database: sqlite3.Connection | None = None
        self.damage: str | None = None
        """Why the counts come from the spare copy, if they do."""
        try:
            found = {path.name for path in folder.iterdir()}
        except OSError as error:
            hint = "; try sudo" if isinstance(error, PermissionError) else ""
            raise InputError(f"state folder {folder}: {error.strerror}{hint}") from None
        if not found & {JOURNAL, SPARE}:
            raise InputError(f"state folder {folder}: it has no history yet; `run` and `track --start` keep one")
        fields = self._read(db.read_fields)
        self.name: str | None = fields.get("name")
        self._places = [Place(**place) for place in fields["places"]]
        self.names = [name for place in self._places for name in place.names]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._database:
            self._database.close()

    def places(self, coverage: Coverage) -> list[Place]:
        """The lines, then the zones, of that time. With none, the whole picture."""
        watched = [place for place in self._places if coverage.includes(place.id)]
        chosen = watched or [place for place in self._places if place.current and not coverage.includes(VIEW)]
        return sorted(chosen, key=lambda place: place.kind) or [Place(VIEW, "view", ["view"])]

    def span(self) -> tuple[float, float] | None:
        """From the first thing that it holds to the last."""
        times = []
        for query in (
            "SELECT start FROM spells WHERE start BETWEEN ? AND ? ORDER BY start LIMIT 1",
            "SELECT end - 1 FROM spells WHERE start BETWEEN ?1 AND ?2 AND end <= ?2 ORDER BY start DESC LIMIT 20",
            "SELECT minute * 60000 FROM minutes WHERE minute BETWEEN ? / 60000 AND ? / 60000 ORDER BY minute LIMIT 1",
        ):
            times += [row[0] / 1000 for row in self._select(query, (1000 * EARLIEST, 1000 * LATEST), (int,))]
        times = [time for time in times if EARLIEST <= time <= LATEST]
        return (min(times), max(times) + 0.001) if times else None

    def coverage(self, since: float, until: float) -> Coverage:
        query = (
            f"SELECT start, end, status, places FROM spells WHERE start >= ?1 - {DAY_MS} AND start < ?2 AND end > ?1"
        )
        return Coverage(self._select(query, (round(1000 * since), round(1000 * until)), (int, int, str, str)))

    def counts(self, start: int, end: int, places: Sequence[int]) -> dict[int, Counts]:
        """Of those places that have any."""
        query = f"SELECT place, {SUMS} FROM {_minutes_of(places)} GROUP BY place"
        return {place: _counts(*sums) for place, *sums in self._select(query, (start // 60, end // 60))}

    def counts_by(
        self, unit: Unit, since: float, until: float, places: Sequence[int]
    ) -> Iterator[tuple[int, int, dict[int, Counts]]]:
        """Each period's start, end and `counts`. Minutes are too many to be asked for one by one."""
        query = f"SELECT minute, place, {SUMS} FROM {_minutes_of(places)} GROUP BY minute, place"
        minutes, read_until = dict[int, dict[int, Counts]](), -math.inf
        for start, end in periods(unit, since, until):
            if unit != "minute":
                yield start, end, self.counts(start, end, places)
                continue
            if (first := start // 60) >= read_until:
                minutes, read_until = {}, first + MINUTES_AT_A_TIME
                for minute, place, *sums in self._select(query, (first, first + MINUTES_AT_A_TIME)):
                    minutes.setdefault(minute, {})[place] = _counts(*sums)
            yield start, end, minutes.get(first, {})

    def entries(self, since: float, until: float) -> Iterator[tuple[float, dict[str, Any]]]:
        """Events and notes, by time."""
        limits = round(1000 * max(since, EARLIEST)), round(1000 * min(until, LATEST))
        return heapq.merge(*(self._entries(table, *limits) for table in ("notes", "events")), key=lambda one: one[0])

    def corrections(self, since: float) -> list[Correction]:
        """Of the room count, by time."""
        query = "SELECT time, body FROM notes WHERE time >= ? AND time < ? AND body LIKE '%room_before%' ORDER BY time"
        corrections = []
        for time, body in self._select(query, (round(1000 * since), 1000 * LATEST), (int, str)):
            note = _decode(body) or {}
            numbers = [note.get(key, 0) for key in ("room_before", "room", "unmatched_exits")]
            if note.get("type") in ("room_reset", "room_set") and all(isinstance(one, int) for one in numbers):
                corrections.append(Correction(time / 1000, note["type"] == "room_set", *numbers))
        return corrections

    def _entries(self, table: str, since: int, until: int) -> Iterator[tuple[float, dict[str, Any]]]:
        query = f"SELECT time, rowid, body FROM {table} WHERE (time, rowid) > (?, ?) AND time < ?"
        query += f" ORDER BY time, rowid LIMIT {ENTRIES_AT_A_TIME}"
        position = since, -1
        while rows := self._select(query, (*position, until), (int, int, str)):
            for time, number, body in rows:
                values = _decode(body)
                if values is None or (time, number) <= position or time >= until:
                    raise InputError(f"{self._path} is damaged: an event cannot be read. Choose other times")
                position = time, number
                yield time / 1000, values | ({"number": number} if table == "events" else {})
        if self.damage:
            raise InputError(f"{self._folder / JOURNAL} is damaged, and the spare copy holds no events")

    def _select(self, query: str, values: tuple[int, ...], types: tuple[type, ...] = ()) -> list[Any]:
        def fetch(database: sqlite3.Connection) -> list[Any]:
            rows = database.execute(query, values).fetchall()
            if types and any(tuple(map(type, row)) != types for row in rows):
                raise Damaged("an entry cannot be read")
            return rows

        return self._read(fetch)

    def _read(self, read: Callable[[sqlite3.Connection], Result]) -> Result:
        try:
            with db.sorting_errors():
                if not self._database and not self._path.exists():
                    raise Damaged("it is missing")
                self._database = self._database or db.open_to_read(self._path)
                return read(self._database)
        except OSError as error:
            raise InputError(f"cannot read {self._path}: {error.strerror}") from None
        except Damaged as error:
            if self.damage:
                raise InputError(f"{self.damage}, and so is the spare copy ({error})") from None
            self.damage = f"{self._path} is damaged ({error})"
        self.__exit__()
        self._database, self._path = None, self._folder / SPARE
        result = self._read(read)
        log.warning("%s, so the spare copy is read", self.damage)
        return result


def _minutes_of(places: Sequence[int]) -> str:
    return f"minutes WHERE minute >= ? AND minute < ? AND place IN ({', '.join(str(int(place)) for place in places)})"


def _counts(peak: int | None, ins: float, outs: float, occupied: float, stay: float, *stays: float) -> Counts:
    return Counts(peak or 0, int(ins), int(outs), occupied / 1000, stay / 1000, tuple(map(int, stays)))


def _decode(body: str) -> dict[str, Any] | None:
    try:
        values = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None
