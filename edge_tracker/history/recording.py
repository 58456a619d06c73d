"""Adding a recording to a journal: whole or not at all, and only once."""

from __future__ import annotations

import datetime
import hashlib
import time
from collections.abc import Mapping
from typing import Any

from edge_tracker.counting import Counter, Event, LineCrossed, Totals
from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.history.daily import reset_is_due
from edge_tracker.history.database import DAY_MS
from edge_tracker.history.dating import RECORDING
from edge_tracker.history.intervals import Intervals
from edge_tracker.history.journal import Journal
from edge_tracker.history.periods import local_time
from edge_tracker.history.record import Record
from edge_tracker.history.recorder import Recorder
from edge_tracker.history.retention import Retention

MOST_RECORDINGS = 2000


class Recording:
    """Without a `start` in Unix seconds it adds to the totals alone, since its history would be misdated."""

    def __init__(self, journal: Journal, counter: Counter, start: float | None, reset_at: datetime.time | None) -> None:
        self._journal, self._counter, self._start, self._reset_at = journal, counter, start, reset_at
        self._record = record = journal.record
        self._raise_failure()
        self._recorder = Recorder(journal, counter.layout, RECORDING, time.time())
        counter.totals.lines = {name: dict(counts) for name, counts in record.totals.lines.items()}
        self._checksum = hashlib.sha256()
        self._seconds = self._skipped = 0.0
        since = round(1000 * (start or 0))
        query = "SELECT start, end, status FROM spells WHERE start >= ? AND end > ? ORDER BY start"
        later = [] if start is None else journal.select(query, (since - DAY_MS, since))
        self._observed = Intervals((begin, end) for begin, end, status in later if status == "ok")
        # An old recording says nothing about who is in the room now, nor does that count apply to it.
        follows_on = not later and (not record.totals.room or journal.select("SELECT 1 FROM spells LIMIT 1", ()))
        self._sets_room = start is None or bool(follows_on)
        self._added = Record(totals=Totals(room=record.totals.room if self._sets_room else 0))
        if self._sets_room:
            self._added.reset_checked, self._added.last_reset = record.reset_checked, record.last_reset

    def watch(self, frame: Frame, status: str) -> None:
        self._checksum.update(frame.y[::8, ::8].tobytes())
        step, self._seconds = frame.seconds - self._seconds, frame.seconds
        if self._start is None:
            return
        now, totals = self._start + frame.seconds, self._added.totals
        if reset_is_due(self._added, self._reset_at, now):
            self._recorder.note("room_reset", now, **totals.set_room(0))
        if self._is_counted(frame.seconds):
            self._skipped += step
            self._recorder.pause()
        else:
            self._recorder.watch(now, status, self._counter.head_counts, totals.room)

    def add(self, event: Event, values: Mapping[str, Any]) -> None:
        if self._is_counted(event.stream_seconds):
            self._recorder.pass_over(event)
            return
        if isinstance(event, LineCrossed):
            self._added.totals.add(event, into_room=self._counter.layout.leads_into_room(event.line))
        if self._start is not None:
            self._recorder.add(event, values, self._start + event.stream_seconds, published=False)

    def save(self, retention: Retention) -> str | None:
        """Say what was left out, if anything was."""
        record, checksum = self._record, self._checksum.hexdigest()[:16]
        if (earlier := record.recordings.get(checksum)) is not None:
            return f"This recording is already in the history, from {local_time(earlier)}, and was not counted again."
        if checksum in record.recordings and self._start is None:
            return "This recording is already in the totals, and was not counted again."
        if self._skipped and self._skipped >= self._seconds - 0.1:
            return "The history already covers the time of this recording, so it was not counted."
        if checksum not in record.recordings:
            self._add_to_totals()
        record.recordings = dict([*record.recordings.items(), (checksum, self._start)][-MOST_RECORDINGS:])
        if self._start is not None:
            self._recorder.note("recording", self._start, seconds=round(self._seconds, 3))
        self._recorder.flush()
        self._journal.commit()
        self._raise_failure()
        while not self._journal.failure and (self._journal.trim(retention) or self._journal.back_up()):
            pass
        if self._start is None:
            return "Added to the totals. To add it to the history too, say when it was recorded with --start."
        if self._skipped >= 1:
            return f"The history already covers {self._skipped:.0f} s of this recording, which were not counted again."
        return None

    def _add_to_totals(self) -> None:
        record, added = self._record, self._added
        for name, counts in added.totals.lines.items():
            before = record.totals.of(name)
            record.totals.lines[name] = {way: before[way] + number for way, number in counts.items()}
        if self._sets_room:
            record.totals.room = added.totals.room
            record.reset_checked, record.last_reset = added.reset_checked, added.last_reset

    def _is_counted(self, seconds: float) -> bool:
        return self._start is not None and round(1000 * (self._start + seconds)) in self._observed

    def _raise_failure(self) -> None:
        if self._journal.failure:
            raise InputError(self._journal.failure)
