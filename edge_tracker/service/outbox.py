"""The events in the journal that have not been delivered yet."""

from __future__ import annotations

import logging
from collections import deque
from typing import Any

from edge_tracker.history.database import encode
from edge_tracker.history.journal import Journal

log = logging.getLogger(__name__)

READ_AHEAD = 100
MOST_REPEATED = 500


class Outbox:
    """An event counts as delivered only when it, and all before it, have been confirmed."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._record = journal, journal.record
        self._before_this_run = self._record.last_number
        self._unsent: deque[dict[str, Any]] = deque()
        self._unconfirmed: deque[int] = deque()

    def __len__(self) -> int:
        return self._record.last_number - self._record.delivered

    @property
    def lost(self) -> int:
        return self._record.lost

    @property
    def awaits_confirmation(self) -> bool:
        return bool(self._unconfirmed)

    def take(self) -> tuple[int, str] | None:
        """The next event to send, with its number."""
        taken = self._unconfirmed[-1] if self._unconfirmed else self._record.delivered
        if not self._unsent and taken < self._record.last_number:
            self._unsent += self._journal.events_after(taken, READ_AHEAD)
            if not (self._unsent or self._unconfirmed or self._journal.failure):
                self._pass(self._record.last_number)
        if not self._unsent:
            return None
        event = self._unsent.popleft()
        self._unconfirmed.append(event["number"])
        return event["number"], encode(event)

    def confirm(self, number: int) -> None:
        if self._unconfirmed and self._unconfirmed[0] == number:
            self._pass(number - 1)
            self._record.delivered = self._unconfirmed.popleft()

    def rewind(self) -> None:
        """What has not been confirmed is sent again, first."""
        self._unsent.clear()
        self._unconfirmed.clear()

    def disown(self) -> None:
        """The waiting events are another device's, which will deliver them."""
        self.rewind()
        self._record.delivered = self._record.last_number

    def repeat(self, after: str) -> str:
        """The answer to a subscriber that has the event with this id, and asks for what followed."""
        if not after:
            newest = self._journal.events_after(self._record.delivered - 1, 1) if self._record.delivered else []
            known = newest and newest[0]["number"] == self._record.delivered
            start = newest[0]["id"] if known else str(self._record.delivered)
            return encode({"after": after, "events": [], "last": start})
        events = self._journal.events_after(self._number_of(after), MOST_REPEATED)
        last = events[-1]["id"] if events else after
        return encode({"after": after, "events": events, "last": last})

    def _number_of(self, event_id: str) -> int:
        """An id that this journal never held is from one that was lost, so all of this run is news."""
        run, _, digits = event_id.rpartition("-")
        if not digits.isdecimal() or (number := int(digits)) > self._record.last_number:
            return self._before_this_run
        held = self._journal.events_after(number - 1, 1)
        reused = run and held and held[0]["number"] == number and held[0]["id"] != event_id
        return self._before_this_run if reused else number

    def _pass(self, number: int) -> None:
        if (missing := number - self._record.delivered) > 0:
            log.warning("%d events had left the journal before they could be delivered", missing)
            self._record.lost += missing
            self._record.delivered = number
