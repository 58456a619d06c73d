"""Listening to the other devices that watch a door of the same room."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from edge_tracker.config.names import topic
from edge_tracker.service.health import REPORT_SECONDS
from edge_tracker.service.room import Crossings, DoorNews

SILENT_SECONDS = 3 * REPORT_SECONDS
"""A broker that crashed can keep a dead device's `online`, so its health must keep coming too."""


@dataclass(slots=True)
class Device:
    online: bool | None = None
    health_at: float | None = None
    status: str | None = None
    lines: set[str] = field(default_factory=set)


class Doors:
    """A door is named DEVICE/LINE."""

    def __init__(self, doors: Iterable[str]) -> None:
        self._lines: dict[str, list[str]] = {}
        for door in doors:
            device, _, line = door.partition("/")
            self._lines.setdefault(device, []).append(line)
        self.topics = {topic(name, leaf) for name in self._lines for leaf in ("state", "availability", "health")}
        self._devices: dict[str, Device] = {}

    def lose_touch(self) -> None:
        self._devices.clear()

    def hear(self, place: str, payload: bytes, now: float, *, retained: bool) -> list[DoorNews]:
        _, name, leaf = place.split("/")
        device = self._devices.setdefault(name, Device())
        if leaf == "availability":
            device.online = payload == b"online"
        elif leaf == "health":
            device.health_at = now
        else:
            device.status, news = _read_state(payload, name, self._lines[name], retained)
            device.lines = set(news)
            return list(news.values())
        return []

    def absent(self, now: float) -> dict[str, str]:
        """The doors whose present totals are not known, and why."""
        causes = {}
        for name, lines in self._lines.items():
            device = self._devices.get(name)
            if device is None or device.online is None or device.status is None:
                cause = "has not been heard from"
            elif not device.online or (device.health_at is not None and now - device.health_at > SILENT_SECONDS):
                cause = "is offline"
            else:
                cause, lines = "is not among that device's lines", [line for line in lines if line not in device.lines]
            for line in lines:
                causes[f"{name}/{line}"] = cause
        return causes

    def blind(self) -> dict[str, str]:
        return {
            f"{name}/{line}": f"cannot count ({device.status})"
            for name, device in self._devices.items()
            if device.status != "ok"
            for line in device.lines
        }


def _read_state(payload: bytes, name: str, lines: list[str], retained: bool) -> tuple[str | None, dict[str, DoorNews]]:
    """Anything but a state counts as none."""
    try:
        state = json.loads(payload)
        totals, today = state["lines"], state.get("today")
        return str(state["status"])[:20], {
            line: DoorNews(
                f"{name}/{line}", _crossings(totals[line]), _crossings(today[line]) if today else None, retained
            )
            for line in lines
            if line in totals
        }
    except (LookupError, RecursionError, TypeError, ValueError):
        return None, {}


def _crossings(counts: Any) -> Crossings:
    ins, outs = counts["in"], counts["out"]
    if not all(type(number) is int and 0 <= number < 2**48 for number in (ins, outs)):
        raise ValueError(counts)
    return ins, outs
