"""What the user draws on the picture. Points are shares of its width and height."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Point = tuple[float, float]
Anchor = Literal["feet", "centre"]

CLEAR_AFTER_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Zone:
    points: Sequence[Point]
    anchor: Anchor | None = None
    """None takes the shape model's."""
    clear_after: float | None = None
    """None takes the layout's."""
    former_names: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Line:
    """Two ends, with any bends between them.

    Drawn left to right, "in" is down: from (dx, dy) along the line, "in" points along (-dy, dx).
    """

    points: Sequence[Point]
    anchor: Anchor | None = None
    former_names: Sequence[str] = ()
    """Oldest first. Totals and history follow from them."""


@dataclass(frozen=True, slots=True)
class Layout:
    zones: Mapping[str, Zone] = field(default_factory=dict)
    lines: Mapping[str, Line] = field(default_factory=dict)
    masks: Mapping[str, Sequence[Point]] = field(default_factory=dict)
    clear_after: float = CLEAR_AFTER_SECONDS
    """How long the picture or a zone must be empty before it reads so."""
    room_lines: Sequence[str] | None = None
    """The lines that lead into the room. None means all."""

    def leads_into_room(self, line: str) -> bool:
        return self.room_lines is None or line in self.room_lines
