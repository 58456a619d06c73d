"""Turning events, and the time for which the camera was watched, into counts by the minute."""

from __future__ import annotations

import bisect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from edge_tracker.counting import Event, LineCrossed, TrackEnded, TrackStarted, ZoneEntered, ZoneLeft
from edge_tracker.history.batch import Batch, Spell
from edge_tracker.history.database import DAY_MS, MINUTE_MS, STAY_LIMITS
from edge_tracker.history.places import ROOM, VIEW, Place

PEAK, INS, OUTS, OCCUPIED, STAY_TIME, STAYS = range(6)
"""Positions in `COUNT_COLUMNS`."""


@dataclass(slots=True)
class Presence:
    people: int = 0
    counted_until: int = 0


class Tally:
    """Times are Unix seconds."""

    def __init__(self, batch: Batch, places: Iterable[Place], stint: int, longest_step: float) -> None:
        """Time between two frames that are more than `longest_step` apart was not observed."""
        self._batch, self._longest_step = batch, 1000 * longest_step
        self._areas: dict[str | None, int] = {}
        self._presences: dict[int, Presence] = {}
        self._spell: Spell | None = None
        self._seeing_since = self._flushed_end = 0
        self.begin(places, stint)

    def begin(self, places: Iterable[Place], stint: int) -> None:
        """Go on with other places, or after a step of the clock."""
        self.flush()
        current = [place for place in places if place.current]
        self._lines = {place.name: place.id for place in current if place.kind == "line"}
        kept = {name: self._presences[area] for name, area in self._areas.items()}  # a renamed zone is entered anew
        self._areas = {None: VIEW} | {place.name: place.id for place in current if place.kind == "zone"}
        self._watched = " ".join(str(place) for place in (VIEW, *(place.id for place in current)))
        self._presences = {area: kept.get(name, Presence()) for name, area in self._areas.items()}
        self._peaks: tuple[int, Mapping[str | None, int], int] | None = None
        if self._spell and self._spell.stint == stint:
            self._start_spell(self._spell.end, self._spell.status)
        else:
            self._spell = None
        self._stint = stint

    def watch(self, time: float, status: str, head_counts: Mapping[str | None, int], room: int) -> None:
        """Call it for every frame, and regularly while there are none."""
        now, spell = round(1000 * time), self._spell
        if not spell or now - spell.end > self._longest_step:
            self._change_status(now, status)
        else:
            if now // DAY_MS > spell.start // DAY_MS:
                spell.end = now - now % DAY_MS
                self.flush()
                spell = self._start_spell(spell.end, spell.status)
            spell.end = max(spell.end, now)
            if status != spell.status:
                self._change_status(spell.end, status)
        if status == "ok" and (peaks := (now // MINUTE_MS, head_counts, room)) != self._peaks:
            self._peaks = peaks
            for place, people in ((ROOM, room), *((self._areas.get(name), n) for name, n in head_counts.items())):
                if people and place is not None:
                    counts = self._counts(now, place)
                    counts[PEAK] = max(counts[PEAK], people)

    def add(self, event: Event, time: float) -> None:
        now = round(1000 * time)
        if isinstance(event, LineCrossed):
            if (line := self._lines.get(event.line)) is not None:
                self._counts(now, line)[INS if event.direction == "in" else OUTS] += 1
        elif isinstance(event, TrackEnded | ZoneLeft) and (area := self._area(event)) is not None:
            counts = self._counts(now, area)
            counts[STAY_TIME] += round(1000 * event.dwell_seconds)
            counts[STAYS + bisect.bisect(STAY_LIMITS, event.dwell_seconds)] += 1
        self.follow(event, now)

    def follow(self, event: Event, now: int) -> None:
        """Keep up with who is in which area."""
        if (area := self._area(event)) is None:
            return
        presence = self._presences[area]
        if isinstance(event, TrackStarted | ZoneEntered):
            if not presence.people:
                presence.counted_until = max(presence.counted_until, now)
            presence.people += 1
        elif isinstance(event, TrackEnded | ZoneLeft) and presence.people:
            presence.people -= 1
            if not presence.people:
                self._occupy(area, now)

    def pause(self) -> None:
        self.flush()
        self._spell = None

    def flush(self) -> None:
        """Put the time that has passed into the batch."""
        if (spell := self._spell) and spell.end > max(spell.start, self._flushed_end):
            self._batch.spells[spell.start, spell.stint] = spell
            self._flushed_end = spell.end
            for area, presence in self._presences.items():
                if presence.people:
                    self._occupy(area, spell.end)

    def _change_status(self, now: int, status: str) -> None:
        self.flush()
        self._start_spell(now, status)
        self._seeing_since = now
        for presence in self._presences.values():
            presence.counted_until = now

    def _start_spell(self, now: int, status: str) -> Spell:
        self._spell, self._flushed_end = Spell(now, self._stint, now, status, self._watched), now
        return self._spell

    def _area(self, event: Event) -> int | None:
        return self._areas.get(getattr(event, "zone", None))

    def _occupy(self, area: int, until: int) -> None:
        """Someone's leaving is known only later, so time that was counted beyond it is taken back."""
        if not self._spell or self._spell.status != "ok":
            return
        presence, until = self._presences[area], min(max(until, self._seeing_since), self._spell.end)
        (start, end), sign = sorted((presence.counted_until, until)), 1 if until > presence.counted_until else -1
        while start < end:
            step = min(end - start, MINUTE_MS - start % MINUTE_MS)
            self._counts(start, area)[OCCUPIED] += sign * step
            start += step
        presence.counted_until = until

    def _counts(self, now: int, place: int) -> list[int]:
        return self._batch.counts(now // MINUTE_MS, self._stint, place)
