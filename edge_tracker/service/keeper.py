"""Saving the daemon's state, and counting on when the disk refuses."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Mapping, Sequence

from edge_tracker import Tracker
from edge_tracker.config.settings import Settings
from edge_tracker.counting import Event, LineCrossed, Totals
from edge_tracker.errors import InputError
from edge_tracker.history.daily import reset_is_due
from edge_tracker.history.dating import begin_stint, stepped
from edge_tracker.history.periods import end_of, start_of
from edge_tracker.history.recorder import EventIds, Recorder
from edge_tracker.history.tally import INS, OUTS
from edge_tracker.service.clock import Clock
from edge_tracker.service.health import Health
from edge_tracker.service.room import Room
from edge_tracker.service.store import Store

log = logging.getLogger(__name__)

HOUR_SECONDS = 3600.0
SPARE_SECONDS = 2.0
"""By how much the spare copy's totals may lag."""
RETRY_SECONDS = 10.0
WILD_STEP_SECONDS = 7 * 86_400.0
"""When a clock that was set jumps by more than this, no night has passed."""


class Keeper:
    def __init__(self, store: Store, settings: Settings, tracker: Tracker, health: Health, clock: Clock) -> None:
        self._store, self._settings, self._tracker, self._health, self._clock = store, settings, tracker, health, clock
        self._journal, self._record = store.journal, store.journal.record
        self._ids = EventIds(self._record.last_number + 1)
        self.room = Room(self._record, settings)
        self.today = Totals()
        self._day = 0, 0
        reading, stints = clock.read(), self._record.stints
        if not stints or stepped(stints[-1].began, reading):
            self._journal.batch.shifts += begin_stint(stints, reading)
        self._time = reading.time
        self._recorder = Recorder(self._journal, settings.layout, stints[-1].id, self._time)
        self._minute = self._time // 60
        self._delivered = self._record.delivered
        self._spare_due, self._trim_due = -math.inf, clock.steady() + RETRY_SECONDS
        self._scene_due, self._retry_due = clock.steady() + HOUR_SECONDS, -math.inf
        store.load_scene(tracker, occupants=True)

    def tell_time(self) -> float:
        """The Unix time, by which everything is dated until the next call."""
        reading, stints = self._clock.read(), self._record.stints
        self._time = reading.time
        if stepped(before := stints[-1].began, reading):
            step = reading.offset - before.offset
            log.warning("the clock has stepped by %+.0f s", step)
            self._journal.batch.shifts += begin_stint(stints, reading)
            self._recorder.set_stint(stints[-1].id)
            if abs(step) > WILD_STEP_SECONDS and not before.unset:
                self._record.reset_checked = self._time
            self._day = 0, 0
            self._totals_changed()
            self.note("clock_stepped", seconds=round(step))
        return self._time

    def reconfigure(self, settings: Settings) -> None:
        self._keep_the_calendar()  # by the old hour, up to now
        self._settings, self._day = settings, (0, 0)
        self.room.configure(settings)
        self._recorder.set_layout(settings.layout, self._time)
        self.note("reloaded")
        self._keep_the_calendar()

    def watch(self, status: str, head_counts: Mapping[str | None, int]) -> None:
        self._recorder.watch(self._time, status, head_counts, self._record.totals.room)

    def save(self, events: Sequence[Event], stream_start: float, status: str, in_view: int) -> None:
        """Put the events, the totals and the counts on the disk together."""
        for event in events:
            time = stream_start + event.stream_seconds
            self._recorder.add(event, self._ids.describe(event), time, published=True)
            if isinstance(event, LineCrossed):
                self._totals_changed()
                if time >= self._day[0]:
                    self.today.add(event, into_room=False)
        if about_room := self.room.take_event(status, in_view):
            kind, details = about_room
            values = {"stream_seconds": round(self._time - stream_start, 3), "track_id": None, **details}
            self._recorder.announce(self._ids.label(kind, values), self._time)
        if events or about_room or self._journal.batch.notes:
            self._commit(durable=bool(events or about_room), whole=False)

    def save_doors(self) -> None:
        """No wait for the disk: what a power cut undoes is worked out again from the doors' totals."""
        self._commit(durable=False, whole=False, with_time=False)

    def note(self, what: str, **details: object) -> None:
        self._recorder.note(what, self._time, **details)
        self._commit(durable=True, whole=True)

    def set_room(self, people: int, why: str) -> None:
        log.info("the room count goes from %d to %d (%s)", self._record.totals.room, people, why.replace("_", " "))
        self.room.restart(by_hand=why == "room_set")
        self._totals_changed()
        self.note(why, **self._record.totals.set_room(people))

    def do_chores(self, now: float) -> bool:
        """Say whether the room count or today's counts have changed."""
        changed = self._keep_the_calendar()
        if self._time // 60 != self._minute or self._journal.failure:
            self._minute = self._time // 60
            self._commit(durable=False, whole=True)
        elif self._record.delivered != self._delivered:  # or they would be sent again after a kill
            self._commit(durable=False, whole=False, with_time=False)
        if now >= self._spare_due and not self._journal.failure and not self._journal.back_up():
            self._spare_due = now + HOUR_SECONDS
        if now >= self._trim_due and not self._journal.trim(self._settings.retention):
            self._trim_due = now + HOUR_SECONDS
        if now >= self._scene_due:
            self._scene_due = now + HOUR_SECONDS
            self.save_scene()
        self._health.note("state", self._journal.damage)
        self._health.note("saving totals", self._journal.failure)
        return changed

    def close(self) -> None:
        self._recorder.flush()
        self._journal.commit()
        self._journal.back_up()
        self._health.note("saving totals", self._journal.failure)

    def save_scene(self) -> None:
        self._attempt(lambda: self._store.save_scene(self._tracker.export_scene()))

    def forget_scene(self) -> None:
        """Or a crash would bring back what the user has just had cleared."""
        self._attempt(self._store.forget_scene)

    def _keep_the_calendar(self) -> bool:
        reset = reset_is_due(self._record, self._settings.reset_at, self._time)
        if reset and (self.room.count is not None or self._record.totals.room):
            self.set_room(0, "room_reset")
        if self._day[0] <= self._time < self._day[1]:
            return reset
        start = start_of("day", self._time)
        self._day = start, end_of("day", start)
        self.today = self._crossings(start // 60, self._day[1] // 60)
        return True

    def _crossings(self, first: int, end: int) -> Totals:
        query = "SELECT place, sum(ins), sum(outs) FROM minutes WHERE minute >= ? AND minute < ? GROUP BY place"
        rows = self._journal.select(query, (first, end))
        unsaved = self._journal.batch.minutes.items()
        rows += [(place, counts[INS], counts[OUTS]) for (minute, _, place), counts in unsaved if first <= minute < end]
        totals = Totals()
        for line in (place for place in self._record.places if place.kind == "line"):
            own = [row for row in rows if row[0] == line.id]
            totals.lines[line.name] = {"in": sum(row[1] for row in own), "out": sum(row[2] for row in own)}
        return totals

    def _totals_changed(self) -> None:
        self._spare_due = min(self._spare_due, self._clock.steady() + SPARE_SECONDS)

    def _commit(self, *, durable: bool, whole: bool, with_time: bool = True) -> None:
        if with_time:
            self._recorder.flush()
        self._delivered = self._record.delivered
        if not self._journal.failure or self._clock.steady() >= self._retry_due:
            self._journal.commit(durable=durable or bool(self._journal.failure), whole=whole)
            self._retry_due = self._clock.steady() + RETRY_SECONDS

    def _attempt(self, write: Callable[[], None]) -> None:
        try:
            write()
        except (InputError, OSError) as error:
            self._health.note("saving the scene", str(error))
        else:
            self._health.note("saving the scene", None)
