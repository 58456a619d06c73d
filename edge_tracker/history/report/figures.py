"""The figures that the report shows. Times are Unix seconds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from edge_tracker.history.periods import Unit, midnight, periods, start_of
from edge_tracker.history.places import VIEW, Place
from edge_tracker.history.queries import Correction, Counts, History

RECENT_DAYS, WEEKS = 35, 53
WELL_SEEN = 0.95
"""Only hours that were observed for this share go into means and comparisons."""
SHORTEST_GAP_SECONDS = 60


class Figure(NamedTuple):
    """Of one period."""

    start: int
    ins: int
    """For a zone, the stays that ended."""
    outs: int
    observed: float | None
    """The share of the time that has passed. None for a period that is still to come."""

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(self.start)

    @property
    def known(self) -> bool:
        return bool(self.observed or self.ins or self.outs)


class Gap(NamedTuple):
    start: float
    end: float
    status: str | None


@dataclass(frozen=True, slots=True)
class Series:
    """Of a line, a zone, or several lines together."""

    name: str
    crossings: bool
    hours: list[Figure]
    """Of the recent days."""
    days: list[Figure]
    """Of the recent days, and the rest of this week."""
    weeks: list[Figure]


class Figures:
    """Up to now if today has any history, and else up to the last day that has."""

    def __init__(self, history: History, first: float, last: float, now: float) -> None:
        self._history, self._first = history, first
        today = date.fromtimestamp(now)
        self.is_today = history.coverage(midnight(today), midnight(today + timedelta(1))).includes(VIEW)
        self.day = today if self.is_today else date.fromtimestamp(last)
        self._end = midnight(self.day + timedelta(1))
        self.until = min(max(now, last), self._end) if self.is_today else self._end
        if self.is_today and 0 < self.until - last < 90:  # the running service has yet to write the last minute
            self.until = last
        self.recent = midnight(self.day - timedelta(RECENT_DAYS - 1))
        self._year = start_of("week", max(first, midnight(self.day - timedelta(weeks=WEEKS - 1))))
        self._coverage = history.coverage(min(self._year, self.recent), self._end)
        self.places = history.places(history.coverage(self.recent, self._end))
        self._counted = [place for place in self.places if place.kind == "line"] or self.places
        self._week_end = midnight(self.day + timedelta(7 - self.day.weekday()))

    def series(self) -> list[Series]:
        groups = [(place.name, [place]) for place in self._counted]
        if len(entrances := [place for place in self._counted if place.into_room]) > 1:
            groups.insert(0, ("All entrances", entrances))
        hours = self._table("hour", self.recent, self._end)
        days = self._table("day", self.recent, self._week_end)
        weeks = self._table("week", self._year, self._end)
        return [
            Series(name, places[0].kind == "line", *(self._figures(table, places) for table in (hours, days, weeks)))
            for name, places in groups
        ]

    def stays(self) -> list[tuple[Place, Counts, float]]:
        """Of the recent days, for each zone or else the whole picture, with the seconds observed."""
        areas = [place for place in self.places if place.kind != "line"] or [Place(VIEW, "view", ["view"])]
        counts = self._history.counts(self.recent, self._end, [area.id for area in areas])
        return [(area, counts.get(area.id, Counts()), self._seen(area, self.recent, self._end)) for area in areas]

    def corrections(self) -> list[Correction]:
        """Of the recent days, with the reset that follows the last."""
        return self._history.corrections(self.recent)

    def gaps(self) -> list[Gap]:
        """Of the recent days, each with the status that it had for longest."""
        seen, blind = self._coverage.seen(VIEW), self._coverage.blind()
        since, until = round(1000 * max(self.recent, self._first)), round(1000 * self.until)
        gaps = []
        for after, before in zip([since, *seen.ends], [*seen.starts, until], strict=True):
            start, end = max(after, since), min(before, until)
            if end - start >= 1000 * SHORTEST_GAP_SECONDS:
                lengths: dict[str | None, int] = {status: spans.between(start, end) for status, spans in blind.items()}
                lengths[None] = end - start - sum(lengths.values())
                gaps.append(Gap(start / 1000, end / 1000, max(lengths, key=lengths.__getitem__)))
        return gaps

    def _table(self, unit: Unit, since: int, until: int) -> list[tuple[int, int, dict[int, Counts]]]:
        ids = [place.id for place in self._counted]
        return [(start, end, self._history.counts(start, end, ids)) for start, end in periods(unit, since, until)]

    def _figures(self, table: list[tuple[int, int, dict[int, Counts]]], places: list[Place]) -> list[Figure]:
        figures = []
        for start, end, counts in table:
            own, passed = [counts[place.id] for place in places if place.id in counts], min(end, self.until) - start
            seen = min(self._seen(place, start, end) for place in places)
            ins, outs = sum(one.ins + sum(one.stays) for one in own), sum(one.outs for one in own)
            figures.append(Figure(start, ins, outs, min(seen / passed, 1.0) if passed > 0 else None))
        return figures

    def _seen(self, place: Place, start: int, end: int) -> float:
        return self._coverage.seen(place.id).between(1000 * start, 1000 * end) / 1000


def usual_hours(hours: Iterable[Figure], until: float) -> dict[tuple[int, int], float]:
    """The mean for each weekday and hour."""
    samples = defaultdict(list)
    for hour in _whole(hours, until):
        samples[hour.moment.weekday(), hour.moment.hour].append(hour.ins)
    return {key: sum(values) / len(values) for key, values in samples.items()}


def change_in_a_week(hours: list[Figure], since: int, until: float) -> float | None:
    """Against a week earlier, over the hours that were well seen both times, so that a gap is no fall."""
    seen = {hour.moment: hour for hour in _whole(hours, until)}
    week = timedelta(weeks=1)
    pairs = [(hour, seen[at - week]) for at, hour in seen.items() if hour.start >= since and at - week in seen]
    before = sum(earlier.ins for _, earlier in pairs)
    return sum(hour.ins for hour, _ in pairs) / before - 1 if before else None


def _whole(hours: Iterable[Figure], until: float) -> list[Figure]:
    return [hour for hour in hours if (hour.observed or 0) >= WELL_SEEN and hour.start + 3600 <= until + 1]
