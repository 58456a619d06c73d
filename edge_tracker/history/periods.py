"""Minutes, hours, days and weeks in local time. Times are Unix seconds."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Literal

from edge_tracker.errors import InputError

Unit = Literal["minute", "hour", "day", "week"]
SECONDS: dict[Unit, int] = {"minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
YEARS = range(1971, 2200)


def parse_time(text: str, option: str, *, exact: bool = False) -> float:
    """With `exact`, a local time that daylight saving skips or repeats is refused."""
    today, words = date.today(), text.strip()
    named = {"today": today, "yesterday": today - timedelta(days=1)}
    if words.lower() in named:
        return midnight(named[words.lower()])
    words = f"{today}T{words}" if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", words) else words
    try:
        moment = datetime.fromisoformat(re.sub(r"(?<=[T ])(?=\d:)", "0", words))
    except ValueError:
        raise InputError(f"{option} {text[:40]!r}: give a time such as 2027-01-04T09:00, a date, or 14:05") from None
    if moment.year not in YEARS:
        raise InputError(f"{option} {text}: the year must be {YEARS[0]} to {YEARS[-1]}")
    if exact and moment.timestamp() != moment.replace(fold=1).timestamp():
        raise InputError(f"{option} {text}: daylight saving skips or repeats that time; add its offset, such as +01:00")
    return moment.timestamp()


def local_time(seconds: float, precision: str = "seconds") -> str:
    """ISO 8601, with the offset."""
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec=precision)


def midnight(day: date) -> int:
    return int(datetime.combine(day, datetime.min.time()).timestamp())


def start_of(unit: Unit, seconds: float) -> int:
    """Weeks start on Monday."""
    if unit in ("minute", "hour"):
        return int(seconds - (seconds + time.localtime(seconds).tm_gmtoff) % SECONDS[unit])
    day = date.fromtimestamp(seconds)
    return midnight(day - timedelta(days=day.weekday() if unit == "week" else 0))


def end_of(unit: Unit, start: int) -> int:
    # Aimed well into the next day, which daylight saving may move by an hour or two.
    return start_of(unit, start + SECONDS[unit] + (4 * 3600 if unit in ("day", "week") else 0))


def periods(unit: Unit, since: float, until: float) -> Iterator[tuple[int, int]]:
    """The start and end of each whole period that has a part in that time."""
    start = start_of(unit, since)
    while start < until:
        end = end_of(unit, start)
        yield start, end
        start = end
