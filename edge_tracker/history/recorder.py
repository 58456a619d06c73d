"""Filing a stream's events, and the time for which it was watched, in a journal."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from edge_tracker.counting import Event, Layout
from edge_tracker.history.journal import Journal
from edge_tracker.history.places import follow
from edge_tracker.history.tally import Tally
from edge_tracker.tracking.tracker import LONGEST_STEP_S


class EventIds:
    """Ids that no other run repeats, even one that starts from a copy of the same journal."""

    def __init__(self, first: int = 1) -> None:
        self._run = os.urandom(8).hex()
        self._numbers = itertools.count(first)

    def describe(self, event: Event) -> dict[str, Any]:
        """The event as users read it, with the next id."""
        values = {field.name: getattr(event, field.name) for field in fields(event)}
        rounded = {key: round(value, 3) if isinstance(value, float) else value for key, value in values.items()}
        return self.label(event.type, rounded)

    def label(self, kind: str, values: Mapping[str, Any]) -> dict[str, Any]:
        return {"id": f"{self._run}-{next(self._numbers)}", "type": kind, **values}


class Recorder:
    """Times are Unix seconds. Nothing is on the disk before `commit`."""

    def __init__(
        self, journal: Journal, layout: Layout, stint: int, time: float, longest_step: float = LONGEST_STEP_S
    ) -> None:
        self._journal, self._record, self._stint = journal, journal.record, stint
        self._tally = Tally(journal.batch, (), stint, longest_step)
        self._status: str | None = None
        self.set_layout(layout, time)

    def set_layout(self, layout: Layout, time: float) -> None:
        for kind, old, new in follow(self._record.places, self._record.totals, layout):
            self.note("renamed", time, **{kind: new, "from": old})
        self.set_stint(self._stint)

    def set_stint(self, stint: int) -> None:
        self._stint = stint
        self._tally.begin(self._record.places, stint)

    def watch(self, time: float, status: str, head_counts: Mapping[str | None, int], room: int) -> None:
        """Call it for every frame, before its events are added, and regularly while there are no frames."""
        if status != self._status:
            self._status = status
            self.note("status", time, status=status)
        self._tally.watch(time, status, head_counts, room)

    def add(self, event: Event, values: Mapping[str, Any], time: float, *, published: bool) -> None:
        self._journal.add(values, time, self._stint, published=published)
        self._tally.add(event, time)

    def announce(self, values: Mapping[str, Any], time: float) -> None:
        """An event that is published, and adds to no count."""
        self._journal.add(values, time, self._stint, published=True)

    def pause(self) -> None:
        """The time from here to the next `watch` is not to be counted."""
        self._tally.pause()

    def pass_over(self, event: Event) -> None:
        """An event in such a time still says who is where."""
        self._tally.follow(event, 0)

    def note(self, what: str, time: float, **details: object) -> None:
        self._journal.add({"type": what, **details}, time, self._stint, published=False)

    def flush(self) -> None:
        """Have the next commit include the time that has passed."""
        self._tally.flush()
