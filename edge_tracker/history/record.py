"""What the journal holds besides events and counts."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field, fields
from typing import Any, Self

from edge_tracker.counting import Totals
from edge_tracker.history.database import Damaged
from edge_tracker.history.dating import Reading, Stint
from edge_tracker.history.places import Place

ALWAYS = -(2**60)


@dataclass(slots=True)
class Record:
    """Each field is a row. Those that change most come first, so that they share a page."""

    last_number: int = 0
    """Of the newest event."""
    delivered: int = 0
    """The number of the newest event that the broker has confirmed."""
    lost: int = 0
    """How many events were dropped before they could be delivered."""
    changed_since: int | None = None
    """The earliest time at which the counts differ from the spare copy's."""
    reset_checked: float | None = None
    """The Unix time up to which daily resets have been seen to."""
    full: bool = False
    """What the last event about the room's capacity said."""
    doors_away_at_reset: list[str] = field(default_factory=list)
    doors: dict[str, list[int]] = field(default_factory=dict)
    """Other devices' totals, in and out, as far as they are in the room count."""
    totals: Totals = field(default_factory=Totals)
    last_reset: str | None = None
    """When the last daily reset was due, in local time."""
    id: str = field(default_factory=lambda: os.urandom(8).hex())
    name: str | None = None
    """Under which the broker last heard from us, so that a renamed device can clear its old topics."""
    owner: str | None = None
    """The device and folder that took that name. In a copy of the folder, it is not ours."""
    entities: list[str] = field(default_factory=list)
    """What Home Assistant has been told of, oldest first, so that removed zones can be withdrawn."""
    discovery_prefix: str = "homeassistant"
    """Under which it was told."""
    stints: list[Stint] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    recordings: dict[str, float | None] = field(default_factory=dict)
    """The checksums of the last recordings that were counted, with their start if it was given."""

    @classmethod
    def decode(cls, values: dict[str, Any]) -> Self:
        try:
            record = cls(**{key: values[key] for key in KEYS if key in values})
            record.totals = Totals(**values["totals"])
            record.stints = [Stint(one["id"], Reading(*one["began"]), one["offset"]) for one in values["stints"]]
            record.places = [Place(**place) for place in values["places"]]
        except (LookupError, TypeError):
            raise Damaged("its totals are incomplete") from None
        return record

    def encode(self, keys: tuple[str, ...]) -> dict[str, str]:
        return {key: _encode(getattr(self, key)) for key in keys}


KEYS = tuple(one.name for one in fields(Record))
BUSY_KEYS = KEYS[: KEYS.index("totals") + 1]
"""Those that an event can change."""
_encode = json.JSONEncoder(
    separators=(",", ":"), default=lambda part: {key: getattr(part, key) for key in part.__slots__}
).encode
