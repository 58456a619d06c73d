"""The events that the broker does not have yet."""

from __future__ import annotations

import logging
from collections import deque

log = logging.getLogger(__name__)

MOST_EVENTS = 10_000


class Outbox:
    """An event leaves only when the broker has confirmed it, or when it is the oldest of too many."""

    def __init__(self, capacity: int = MOST_EVENTS) -> None:
        self.lost = 0
        self._capacity = capacity
        self._unsent: deque[str] = deque()
        self._unconfirmed: deque[str] = deque()

    def __len__(self) -> int:
        return len(self._unsent) + len(self._unconfirmed)

    @property
    def awaits_confirmation(self) -> bool:
        return bool(self._unconfirmed)

    def add(self, event: str) -> None:
        self._unsent.append(event)
        if len(self) > self._capacity:
            self._unsent.popleft()
            self.lost += 1
            log.warning("more than %d events wait for the broker, so the oldest are being lost", self._capacity)

    def take(self) -> str | None:
        """The next event to send."""
        if not self._unsent:
            return None
        self._unconfirmed.append(self._unsent.popleft())
        return self._unconfirmed[-1]

    def confirm_oldest(self) -> None:
        self._unconfirmed.popleft()

    def rewind(self) -> None:
        """The connection is lost: what it did not confirm is sent again, first."""
        self._unsent.extendleft(reversed(self._unconfirmed))
        self._unconfirmed.clear()
