"""Pairing the crossings that a person noted with those that were counted."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from edge_tracker.counting.events import Direction

DIRECTIONS: tuple[Direction, ...] = ("in", "out")
Z_95 = 1.96


class Crossing(NamedTuple):
    seconds: float
    line: str
    direction: Direction


class Disagreement(NamedTuple):
    crossing: Crossing
    kind: Literal["missed", "false"]

    def __str__(self) -> str:
        return f"{self.kind} {self.crossing.direction}, {self.crossing.line}"


@dataclass(frozen=True)
class Score:
    agreed: int = 0
    missed: tuple[Crossing, ...] = ()
    false: tuple[Crossing, ...] = ()

    def __add__(self, other: Score) -> Score:
        return Score(self.agreed + other.agreed, self.missed + other.missed, self.false + other.false)

    @property
    def cases(self) -> int:
        return self.agreed + len(self.missed) + len(self.false)

    @property
    def disagreements(self) -> list[Disagreement]:
        missed, false = (
            (Disagreement(one, "missed") for one in self.missed),
            (Disagreement(one, "false") for one in self.false),
        )
        return sorted([*missed, *false])

    def interval(self) -> tuple[float, float]:
        """Wilson's 95 % interval for the share of cases that are agreed."""
        weight = self.cases + Z_95**2
        middle = (self.agreed + Z_95**2 / 2) / weight
        reach = Z_95 * math.sqrt(self.agreed * (self.cases - self.agreed) / max(self.cases, 1) + Z_95**2 / 4) / weight
        return max(middle - reach, 0), min(middle + reach, 1)


def compare(
    noted: Sequence[Crossing], counted: Sequence[Crossing], lines: Iterable[str], tolerance: float
) -> dict[tuple[str, Direction], Score]:
    def own(crossings: Sequence[Crossing], line: str, direction: Direction) -> list[Crossing]:
        return sorted(one for one in crossings if one.line == line and one.direction == direction)

    return {
        (line, way): _score(own(noted, line, way), own(counted, line, way), tolerance)
        for line in lines
        for way in DIRECTIONS
    }


class _Pairing(NamedTuple):
    """Pairs as a linked list, last first."""

    merit: tuple[int, float]
    pair: tuple[int, int]
    earlier: _Pairing | None


def _score(noted: list[Crossing], counted: list[Crossing], tolerance: float) -> Score:
    """As many pairs as possible, and of such pairings the closest, so that the right crossing is left over."""
    times = [one.seconds for one in counted]
    best = [_Pairing((0, 0.0), (-1, -1), None)]  # of the notes so far with the first 0, 1, 2... counted crossings
    for index, note in enumerate(noted):
        first, last = bisect_left(times, note.seconds - tolerance), bisect_right(times, note.seconds + tolerance)
        best += [best[-1]] * (last + 1 - len(best))
        for other, before in enumerate(best[first:last], first):
            merit = before.merit[0] + 1, before.merit[1] - abs(times[other] - note.seconds)
            options = best[other + 1], best[other], _Pairing(merit, (index, other), before)
            best[other + 1] = max(options, key=lambda option: option.merit)
    missed, false, pairing = dict(enumerate(noted)), dict(enumerate(counted)), best[-1]
    while pairing.earlier:
        del missed[pairing.pair[0]], false[pairing.pair[1]]
        pairing = pairing.earlier
    return Score(len(noted) - len(missed), tuple(missed.values()), tuple(false.values()))
