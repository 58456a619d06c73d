"""Keeping a fault that repeats from filling the log and wearing out the SD card."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable

QUIET_SECONDS = 900.0


class Repeats(logging.Filter):
    """Lets a line through once in a quarter of an hour, and then says how often it came meanwhile."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._clock = clock
        self._seen: dict[str, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name.endswith("supervisor"):  # it answers a reload that someone has just asked for
            return True
        now, line = self._clock(), record.getMessage()
        shown_at, repeats = self._seen.get(line, (-QUIET_SECONDS - 1, 0))
        if now - shown_at < QUIET_SECONDS:
            self._seen[line] = shown_at, repeats + 1
            return False
        self._seen = {old: entry for old, entry in list(self._seen.items()) if now - entry[0] < 2 * QUIET_SECONDS}
        self._seen[line] = now, 0
        if repeats:
            record.msg, record.args = f"{line} ({repeats} more times since this was last logged)", ()
        return True
