"""The counts that outlive a run."""

from __future__ import annotations

from dataclasses import dataclass, field

from edge_tracker.counting.events import Direction, LineCrossed


@dataclass(slots=True)
class Totals:
    lines: dict[str, dict[Direction, int]] = field(default_factory=dict)
    """A line that leaves the layout keeps its totals, in case it comes back."""
    room: int = 0
    """In minus out, never below zero."""
    unmatched_exits: int = field(default=0, compare=False)
    """From a room that was already empty, since its count was last set."""
    early_exits: int | None = field(default=None, compare=False)
    """Those whose entry another device may yet report. None if no other device watches the room."""

    def of(self, line: str) -> dict[Direction, int]:
        return self.lines.get(line) or {"in": 0, "out": 0}

    def add(self, crossing: LineCrossed, *, into_room: bool) -> None:
        counts = self.lines[crossing.line] = self.of(crossing.line)
        counts[crossing.direction] += 1
        if into_room:
            self.move(1 if crossing.direction == "in" else -1)

    def move(self, people: int) -> None:
        """Into the room, or out of it if negative."""
        balance = self.room - (self.early_exits or 0) + people
        self.room = max(0, balance)
        if self.early_exits is None:
            self.unmatched_exits += self.room - balance
        else:
            self.early_exits = self.room - balance

    def wait_for_entries(self, wait: bool) -> None:
        if not wait:
            self.write_off()
        self.early_exits = (self.early_exits or 0) if wait else None

    def write_off(self) -> None:
        if self.early_exits:
            self.unmatched_exits, self.early_exits = self.unmatched_exits + self.early_exits, 0

    def set_room(self, people: int) -> dict[str, int]:
        """Return the correction, as the history notes it."""
        self.write_off()
        correction = {"room": people, "room_before": self.room}
        if self.unmatched_exits:
            correction["unmatched_exits"] = self.unmatched_exits
        self.room, self.unmatched_exits = people, 0
        return correction
