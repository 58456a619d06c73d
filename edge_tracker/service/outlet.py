"""Where the daemon's news goes, and where its commands come from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from edge_tracker.frame import Frame
from edge_tracker.tracking.track import Track


@dataclass(frozen=True, slots=True)
class Relearn:
    pass


@dataclass(frozen=True, slots=True)
class SetRoom:
    people: int


class Outlet:
    """Without a broker: prints the events and drops the rest."""

    @property
    def events_lost(self) -> int:
        return 0

    def report(self, state: str, events: list[str], *, available: bool) -> None:
        for event in events:
            print(event, flush=True)

    def health(self, message: str) -> None:
        pass

    def tracks(self, tracks: list[Track], frame: Frame) -> None:
        pass

    def commands(self) -> Iterator[Relearn | SetRoom]:
        return iter(())

    def close(self) -> None:
        pass
