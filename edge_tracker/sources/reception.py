"""What is known of a live camera from one connection to the next."""

from __future__ import annotations

from edge_tracker.sources.freeze import FreezeWatch
from edge_tracker.sources.timeline import Timeline

STALL_SECONDS = 5.0
DAMAGE_MEMORY = 150
"""Frames."""
HARMFUL, RUINOUS = (0.001, 0.01), (0.04, 0.08)
"""The shares of patched frames below which each state ends, and above which it begins."""


class Reception:
    def __init__(self) -> None:
        self.timeline, self.freeze = Timeline(STALL_SECONDS), FreezeWatch()
        self.lost = 0
        """How many frames came too damaged to be used."""
        self.harmed = self.ruined = False
        """A patch smears until the next key frame. A few cost a crossing now and then, and many cost most."""
        self._damage = 0.0

    def note_picture(self, *, patched: bool) -> None:
        self._damage += (patched - self._damage) / DAMAGE_MEMORY
        self.harmed = self._damage > HARMFUL[0 if self.harmed else 1]
        self.ruined = self._damage > RUINOUS[0 if self.ruined else 1]
