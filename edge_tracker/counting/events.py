"""What the counter reports. An event has the time at which it happened, even if it was confirmed later."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

from edge_tracker.tracking.track import Reason

Direction = Literal["in", "out"]


@dataclass(frozen=True, slots=True)
class Event:
    type: ClassVar[str]
    stream_seconds: float
    track_id: int


@dataclass(frozen=True, slots=True)
class TrackStarted(Event):
    type = "track_started"
    returning_of: int | None


@dataclass(frozen=True, slots=True)
class TrackEnded(Event):
    type = "track_ended"
    dwell_seconds: float
    reason: Reason


@dataclass(frozen=True, slots=True)
class ZoneEntered(Event):
    type = "zone_entered"
    zone: str


@dataclass(frozen=True, slots=True)
class ZoneLeft(Event):
    type = "zone_left"
    zone: str
    dwell_seconds: float


@dataclass(frozen=True, slots=True)
class LineCrossed(Event):
    type = "line_crossed"
    line: str
    direction: Direction
