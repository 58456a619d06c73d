"""Reading the system's clocks."""

from __future__ import annotations

import time
from pathlib import Path

from edge_tracker.history.dating import Reading

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
BOOTING_SECONDS = 600.0


class Clock:
    def __init__(self) -> None:
        self._boot = BOOT_ID.read_text()[:8]

    def steady(self) -> float:
        """For intervals."""
        return time.monotonic()

    def read(self) -> Reading:
        uptime = time.clock_gettime(time.CLOCK_BOOTTIME)
        return Reading(self._boot, uptime, time.time() - uptime, uptime < BOOTING_SECONDS and not SYNCHRONISED.exists())
