"""What the user draws on the picture. Points are shares of its width and height."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from edge_tracker.errors import InputError

Point = tuple[float, float]
Anchor = Literal["feet", "centre"]

CLEAR_AFTER_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Zone:
    """A polygon in which people are counted."""

    points: Sequence[Point]
    anchor: Anchor | None = None
    """None takes the shape model's. If that is the feet, the hips of someone who sits count too."""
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
    """Zones, lines and ignore masks, by name."""

    zones: Mapping[str, Zone] = field(default_factory=dict)
    lines: Mapping[str, Line] = field(default_factory=dict)
    masks: Mapping[str, Sequence[Point]] = field(default_factory=dict)
    clear_after: float = CLEAR_AFTER_SECONDS
    """How long the picture or a zone must be empty before it reads so."""
    room_lines: Sequence[str] | None = None
    """The lines that lead into the room. None means all."""

    def leads_into_room(self, line: str) -> bool:
        return self.room_lines is None or line in self.room_lines

    def check(self) -> None:
        """Raise `InputError` for what cannot be counted by."""
        for name, zone in self.zones.items():
            _check(f"zone {name!r}", zone, fewest=3)
        for name, line in self.lines.items():
            _check(f"line {name!r}", line, fewest=2)
        for name in self.room_lines or ():
            if name not in self.lines:
                raise InputError(f"room_lines: there is no line {name!r}")


def _check(title: str, drawn: Zone | Line, fewest: int) -> None:
    try:
        points = {(x, y) for x, y in drawn.points}
        valid = len(points) >= fewest and all(0 <= share <= 1 for point in points for share in point)
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise InputError(
            f"{title} needs {fewest} or more different points (x, y), in shares of the picture from 0 to 1,"
            f" not {drawn.points!r:.80}"
        )
    if drawn.anchor not in (None, *get_args(Anchor)):
        raise InputError(f'{title}: the anchor must be "feet" or "centre", not {drawn.anchor!r}')
