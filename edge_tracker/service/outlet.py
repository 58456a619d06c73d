"""Where the daemon's news goes, and where its commands come from."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from edge_tracker.config.settings import Settings
from edge_tracker.frame import Frame
from edge_tracker.service.mqtt.doors import Doors
from edge_tracker.service.outbox import Outbox
from edge_tracker.service.room import DoorNews
from edge_tracker.service.streams import LineWriter
from edge_tracker.tracking.track import Track

MOST_WAITING = 100


@dataclass(frozen=True, slots=True)
class Relearn:
    pass


@dataclass(frozen=True, slots=True)
class SetRoom:
    people: int


Command = Relearn | SetRoom | DoorNews


class Outlet(Protocol):
    doors: Doors

    @property
    def problem(self) -> str | None: ...

    def adopt(self, settings: Settings) -> bool:
        """Go on with these settings, if that is possible."""

    def report(self, state: str, *, available: bool) -> None:
        """Send this state, and the events that wait in the outbox."""

    def health(self, message: str) -> None: ...

    def tracks(self, tracks: list[Track], frame: Frame) -> None: ...

    def commands(self) -> Iterator[Command]:
        """Call it several times a second."""

    def close(self, patience: float) -> None: ...


class Printer:
    """Without a broker: prints the events and drops the rest."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox, self._writer = outbox, LineWriter(1)
        self.doors = Doors(())
        self._given: deque[int] = deque()
        self._moved_at = time.monotonic()

    @property
    def problem(self) -> str | None:
        blocked = self._given and time.monotonic() - self._moved_at > 5
        return "standard output is not being read, so events wait in the journal" if blocked else None

    def adopt(self, settings: Settings) -> bool:
        return settings.broker is None

    def report(self, state: str, *, available: bool) -> None:
        self._print()

    def health(self, message: str) -> None:
        pass

    def tracks(self, tracks: list[Track], frame: Frame) -> None:
        pass

    def commands(self) -> Iterator[Command]:
        if self._writer.error:
            raise self._writer.error
        self._print()
        return iter(())

    def close(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        while self._outbox and not self._writer.error and time.monotonic() < deadline:
            self._writer.wait(deadline - time.monotonic())
            self._print()
        self._writer.close()
        self._outbox.rewind()

    def _print(self) -> None:
        if not self._given or len(self._given) > self._writer.waiting:
            self._moved_at = time.monotonic()
        while len(self._given) > self._writer.waiting:
            self._outbox.confirm(self._given.popleft())
        while len(self._given) < MOST_WAITING and (event := self._outbox.take()):
            self._given.append(event[0])
            self._writer.put(event[1])
