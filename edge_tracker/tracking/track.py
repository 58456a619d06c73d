"""What the tracker tells its callers."""

from __future__ import annotations

from typing import Literal, NamedTuple

State = Literal["new", "moving", "stationary", "occluded"]
View = Literal["ok", "dark", "covered", "moved", "unregistered", "slow"]
Reason = Literal["left", "vanished", "rejected", "interrupted", "relearned", "stopped"]
"""Why a track ended."""


class Box(NamedTuple):
    """In the pixels of the source. It reaches outside the picture when part of the body does."""

    left: float
    top: float
    width: float
    height: float


class Sighting(NamedTuple):
    seconds: float
    box: Box


class Track(NamedTuple):
    """One person or vehicle believed present in one frame."""

    id: int
    box: Box
    velocity: tuple[float, float]
    """Pixels per second, rightwards and downwards."""
    confidence: float = 1.0
    state: State = "moving"
    heading: float = 0.0
    """Degrees clockwise from the top of the picture. It keeps its last value while the track stands still."""
    returning_of: int | None = None
    """The id of an ended track that looked like this one."""
    earlier: tuple[Sighting, ...] = ()
    """Where it was while it was not yet reported, oldest first. Given once, in the frame that confirms it."""
