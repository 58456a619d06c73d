"""The history as CSV. docs/history.md describes the columns."""

from __future__ import annotations

import csv
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

from edge_tracker.errors import InputError
from edge_tracker.history.periods import SECONDS, Unit, end_of, local_time, start_of
from edge_tracker.history.places import ROOM, Place
from edge_tracker.history.queries import EARLIEST, LATEST, Counts, History

COLUMNS = "start", "end", "kind", "name", "in", "out", "observed"
COLUMNS_OF_AREAS = "occupied_seconds", "peak", "stays", "mean_stay_seconds"
EVENT_COLUMNS = "time", "type", "name", "direction", "track_id", "reason", "status", "details", "number", "id"
MOST_PERIODS = 600_000
NOTHING = Counts()
# What a spreadsheet would run as a formula, also where it splits at semicolons, or turn into a number or a date.
NOT_TEXT = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@])|^(?='|(?:\d[\d\s.,:/%e+-]*|true|false)$)", re.IGNORECASE)


def write_counts(history: History, out: TextIO, unit: Unit, since: float | None, until: float | None) -> None:
    """Without a time, it starts or ends where the history does."""
    first, last = history.span() or (None, None)
    if until is None and since is not None and (last is None or last <= since):
        last = time.time()
    since, until = first if since is None else since, last if until is None else until
    if since is not None and until is not None and (until - since) / SECONDS[unit] > MOST_PERIODS:
        raise InputError(f"that is more than {MOST_PERIODS:,} {unit}s; choose a shorter time with --from and --to")
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow((*COLUMNS, *COLUMNS_OF_AREAS, "room_peak"))
    if since is not None and until is not None and since < until:
        writer.writerows(_rows(history, unit, since, until))


def write_events(history: History, out: TextIO, since: float | None, until: float | None) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(EVENT_COLUMNS)
    for seconds, values in history.entries(since or EARLIEST, until or LATEST):
        values["name"] = values.pop("line", None) or values.pop("zone", None)
        cells = {key: values.pop(key, None) for key in EVENT_COLUMNS[1:]}
        cells["details"] = " ".join(f"{key}={value}" for key, value in values.items() if value is not None)
        shown = (as_text(cell) if isinstance(cell, str) and key != "id" else cell for key, cell in cells.items())
        writer.writerow((local_time(seconds, "milliseconds"), *shown))


@lru_cache(256)
def as_text(name: str) -> str:
    return NOT_TEXT.sub("'", name)


def _rows(history: History, unit: Unit, since: float, until: float) -> Iterator[tuple[object, ...]]:
    coverage = history.coverage(start_of(unit, since), end_of(unit, start_of(unit, until - 0.001)))
    places = [(place, as_text(place.name), coverage.seen(place.id)) for place in history.places(coverage)]
    lines = {seen for place, _, seen in places if place.kind == "line"}
    ids, stretches = [ROOM, *(place.id for place, _, _ in places)], {seen for _, _, seen in places}
    shown = lru_cache(2)(local_time)  # each period starts where the last ended
    for start, end, counts in history.counts_by(unit, since, until, ids):
        times = shown(start), shown(end)
        shares = {seen: seen.between(1000 * start, 1000 * end) / 1000 / (end - start) for seen in stretches}
        room = counts.get(ROOM, NOTHING).peak if any(map(shares.get, lines)) else None
        for place, name, seen in places:
            known = counts.get(place.id, NOTHING if shares[seen] else None)
            yield *times, place.kind, name, *_cells(place, known, _share(shares[seen])), room


def _cells(place: Place, counts: Counts | None, observed: str) -> tuple[object, ...]:
    """What is unknown is empty, never 0."""
    if counts is None:
        return None, None, observed, None, None, None, None
    if place.kind == "line":
        return counts.ins, counts.outs, observed, None, None, None, None
    mean = None if counts.mean_stay is None else round(counts.mean_stay, 1)
    return None, None, observed, round(counts.occupied_seconds, 1), counts.peak, sum(counts.stays), mean


@lru_cache(16)
def _share(share: float) -> str:
    """It reads 0 only for no time at all."""
    return f"{max(share, 0.0001) if share else 0:.4f}".rstrip("0").rstrip(".")
