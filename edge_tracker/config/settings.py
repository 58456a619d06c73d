"""What the daemon takes from its config, as plain values."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field

from edge_tracker.counting import Layout
from edge_tracker.history.retention import Retention
from edge_tracker.sources.source import Source

MOST_IN_ROOM = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Broker:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    tls: bool
    ca_file: str | None
    discovery: bool
    discovery_prefix: str
    tracks_per_second: float

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    name: str
    source: Source
    shape: str
    moving_camera: bool
    layout: Layout
    reset_at: datetime.time | None
    others: tuple[str, ...]
    capacity: int | None
    broker: Broker | None
    retention: Retention
