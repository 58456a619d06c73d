"""Telling which entries were dated by a wrong clock.

A stint lasts for as long as the clock does not step. Every entry carries its stint, so it can be dated again.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

STEP_SECONDS = 60.0
"""A smaller correction of the clock changes no date."""
SETTLED_SECONDS = 86_400.0
"""A clock that has run for this long is believed over whatever it is set to next, unless that undoes a step."""
MOST_STINTS = 12
RECORDING = 0
"""The stint of everything that was dated by its user."""


class Reading(NamedTuple):
    """The system's clocks at one moment."""

    boot: str
    uptime: float
    offset: float
    """Unix time minus uptime. It changes only when the clock steps."""
    unset: bool
    """The system has just started, and has not been told the time yet."""

    @property
    def time(self) -> float:
        return self.uptime + self.offset


@dataclass(slots=True)
class Stint:
    id: int
    began: Reading
    offset: float
    """By which its entries are dated at present."""


class Shift(NamedTuple):
    stint: int
    since: float
    """Unix time before which the stint has no entries."""
    seconds: float
    minutes: int


def stepped(before: Reading, now: Reading) -> bool:
    return before.boot != now.boot or abs(now.offset - before.offset) >= STEP_SECONDS


def begin_stint(stints: list[Stint], now: Reading) -> list[Shift]:
    """Add a stint for a clock that has stepped or a new boot, and say how the entries of earlier ones must move."""
    this_boot = [stint for stint in stints if stint.began.boot == now.boot]
    offsets = {stint.id: now.offset for stint in _corrected(this_boot, now)}
    if not now.unset:
        offsets |= _left_in_the_future([stint for stint in stints if stint not in this_boot], now)
    shifts = []
    for index, stint in enumerate(stints):
        if abs((offset := offsets.get(stint.id, stint.offset)) - stint.offset) >= STEP_SECONDS:
            # Rounded from one origin, so that a move and its undoing cancel.
            old, new = (round((value - stint.began.offset) / 60) for value in (stint.offset, offset))
            shifts.append(Shift(stint.id, stint.began.uptime + stint.offset, offset - stint.offset, new - old))
            stints[index] = replace(stint, offset=offset)
    began = now._replace(unset=now.unset and not this_boot)  # a clock that has stepped has been set
    stints.append(Stint(stints[-1].id + 1 if stints else RECORDING + 1, began, now.offset))
    del stints[:-MOST_STINTS]
    return shifts


def _corrected(stints: list[Stint], now: Reading) -> list[Stint]:
    """Those of this boot that the clock's step shows to have been wrong."""
    if not stints:
        return []
    step = now.offset - stints[-1].began.offset
    for index, stint in reversed(list(enumerate(stints))):
        if abs(now.offset - stint.began.offset) < abs(step) / 10:  # the clock is back where it was
            return [other for other in stints[:index] if other.offset == stint.offset] + stints[index:]
    young = [stint for stint in stints if now.uptime - stint.began.uptime < SETTLED_SECONDS]
    return [stint for stint in young if stint.began.unset or stint.began.uptime + stint.offset > now.time]


def _left_in_the_future(stints: list[Stint], now: Reading) -> dict[int, float]:
    """A jump ahead that was corrected only after a reboot: the clock before the jump tells the true dates."""
    offsets: dict[int, float] = {}
    believed: dict[str, float] = {}
    for stint in stints:
        if stint.began.uptime + stint.offset < now.time + SETTLED_SECONDS:
            believed[stint.began.boot] = stint.offset
        elif stint.began.boot in believed:
            offsets[stint.id] = believed[stint.began.boot]
    return offsets
