"""The JSON that users read."""

from __future__ import annotations

import itertools
import json
import os
from dataclasses import asdict

from edge_tracker.counting import Event

encode = json.JSONEncoder(separators=(",", ":")).encode


class EventEncoder:
    """Gives events their wall-clock time and an id that no other run repeats."""

    def __init__(self) -> None:
        self._run = os.urandom(8).hex()
        self._numbers = itertools.count(1)

    def encode(self, event: Event, stream_start: float) -> str:
        """`stream_start` is the Unix time of the stream's second 0."""
        fields = {"id": f"{self._run}-{next(self._numbers)}", "type": event.type}
        values = {"time": stream_start + event.stream_seconds, **asdict(event)}
        return encode(fields | {key: round(v, 3) if isinstance(v, float) else v for key, v in values.items()})
