"""The room count over this device's lines and other devices' doors.

A door adds the rise in its totals since they were last heard. Those totals are saved in one transaction with the count,
so it does not matter which messages are missed or repeated, or when either side is killed.
"""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from edge_tracker.config.settings import Settings
from edge_tracker.history.record import Record

log = logging.getLogger(__name__)

Crossings = tuple[int, int]
"""In and out."""

PATIENCE_SECONDS = 60.0
"""How long an exit waits for its entry with every door in touch. It takes up to half of this to miss a device."""
MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class DoorNews:
    door: str
    totals: Crossings
    today: Crossings | None
    retained: bool
    """It comes from the broker's memory, which after a crash can be older than what was heard before."""


def describe_doubts(doubts: Mapping[str, str]) -> str:
    causes = [f"{door} {cause}" for door, cause in sorted(doubts.items())[:MOST_NAMED]]
    return ", ".join(causes) + (f", and {len(doubts) - MOST_NAMED} more" if len(doubts) > MOST_NAMED else "")


class Room:
    def __init__(self, record: Record, settings: Settings) -> None:
        self._record, self._totals = record, record.totals
        self._outdated: set[str] = set()
        self._short_since: float | None = None
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        record, layout, doors = self._record, settings.layout, set(settings.others)
        self._capacity, self._has_doors = settings.capacity, bool(layout.lines or doors)
        self._needs_own_view = not doors or any(map(layout.leads_into_room, layout.lines))
        self._absent: Collection[str] = doors
        self._doubts = dict.fromkeys(settings.others, "has not been heard from")
        self._outdated &= doors
        self._forget(record.doors.keys() - doors)
        self._totals.wait_for_entries(bool(doors))

    @property
    def count(self) -> int | None:
        return self._totals.room if self._has_doors else None

    @property
    def problem(self) -> str | None:
        return f"the room count is uncertain: {describe_doubts(self._doubts)}" if self._doubts else None

    def is_uncertain(self, status: str) -> bool:
        return bool(self._doubts) or (self._needs_own_view and status != "ok")

    def is_full(self, status: str, in_view: int) -> bool | None:
        if self._capacity is None or self.is_uncertain(status):
            return None
        return self._people(in_view) >= self._capacity

    def take_event(self, status: str, in_view: int) -> tuple[str, dict[str, int | None]] | None:
        """Its type and further keys, once each time that the room is known to have filled, or to have space again."""
        full = self.is_full(status, in_view)
        if full is None or full == self._record.full:
            return None
        self._record.full = full
        return "room_full" if full else "room_has_space", {"people": self._people(in_view), "capacity": self._capacity}

    def hear(self, news: DoorNews) -> bool:
        """Say whether there is anything to save. A door's totals from before it was first heard do not count."""
        record, door, (ins, outs) = self._record, news.door, news.totals
        saved = record.doors.get(door)
        ins_before, outs_before = saved or news.totals
        if ins < ins_before or outs < outs_before:
            if news.retained:
                self._outdated.add(door)
                return False
            log.warning("the totals of %s have fallen, so the room count goes on from the new ones", door)
            ins_before, outs_before = news.totals
        self._outdated.discard(door)
        if door in record.doors_away_at_reset:
            if news.today:  # midnight is the nearest time to the reset for which its totals are known
                ins_before, outs_before = max(ins_before, ins - news.today[0]), max(outs_before, outs - news.today[1])
            if not news.retained:
                record.doors_away_at_reset.remove(door)
        self._totals.move((ins - ins_before) - (outs - outs_before))
        record.doors[door] = [ins, outs]
        return record.doors[door] != saved

    def review(self, absent: Mapping[str, str], blind: Mapping[str, str], now: float) -> bool:
        """Take in which doors cannot be relied on, and why. Say whether that has changed."""
        self._absent = absent.keys() | self._outdated
        before = self._doubts
        self._doubts = {**dict.fromkeys(self._outdated, "has outdated totals on the broker"), **blind, **absent}
        if self._absent or not self._totals.early_exits:
            self._short_since = None
        elif self._short_since is None:
            self._short_since = now
        elif now - self._short_since >= PATIENCE_SECONDS:
            self._totals.write_off()
        return self._doubts != before

    def restart(self, *, by_hand: bool) -> None:
        """The count has been set, so what an absent door counted before now must not be added when it is back."""
        if by_hand:
            self._forget(self._absent)
        else:
            self._record.doors_away_at_reset = sorted(self._absent)

    def _forget(self, doors: Collection[str]) -> None:
        record = self._record
        record.doors = {door: totals for door, totals in record.doors.items() if door not in doors}
        record.doors_away_at_reset = [door for door in record.doors_away_at_reset if door in record.doors]

    def _people(self, in_view: int) -> int:
        return self._totals.room if self._has_doors else in_view
