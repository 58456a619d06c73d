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

    def of(self, line: str) -> dict[Direction, int]:
        return self.lines.get(line) or {"in": 0, "out": 0}

    def add(self, crossing: LineCrossed, *, into_room: bool) -> None:
        counts = self.lines[crossing.line] = self.of(crossing.line)
        counts[crossing.direction] += 1
        if into_room:
            self.room = max(0, self.room + (1 if crossing.direction == "in" else -1))
