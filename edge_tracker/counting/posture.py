"""Telling from a track's box whether someone sits or lies."""

from __future__ import annotations

import math
from dataclasses import dataclass

from edge_tracker.tracking.track import Track

SITS_BELOW, STANDS_ABOVE = 2.15, 2.45
"""Height over width. Between the two, nothing changes."""
SHRUNK = 0.8
"""Of the height with which they walked up, for those who sit too straight to be told by their width."""
SETTLING_SECONDS = 1.0


@dataclass(slots=True)
class Posture:
    seated: bool = False
    walking_height: float = 0.0
    differs_since: float = math.inf

    def update(self, track: Track, seconds: float) -> None:
        if track.state == "occluded":
            return
        width, height = track.box.width, track.box.height
        still = track.state == "stationary"
        if not still and not self.seated:
            self.walking_height = height
        stocky = height < (STANDS_ABOVE if self.seated else SITS_BELOW) * width
        if (still and (stocky or height < SHRUNK * self.walking_height)) == self.seated:
            self.differs_since = math.inf
        elif seconds - self.differs_since >= SETTLING_SECONDS:
            self.seated, self.differs_since = not self.seated, math.inf
        else:
            self.differs_since = min(self.differs_since, seconds)
