"""What is known of a live camera from one connection to the next."""

from __future__ import annotations

from dataclasses import dataclass, field

from edge_tracker.sources.freeze import FreezeWatch
from edge_tracker.sources.timeline import Timeline

STALL_SECONDS = 5.0


@dataclass(slots=True)
class Reception:
    timeline: Timeline = field(default_factory=lambda: Timeline(STALL_SECONDS))
    freeze: FreezeWatch = field(default_factory=FreezeWatch)
    lost: int = 0
    """How many frames came too damaged to be used."""
