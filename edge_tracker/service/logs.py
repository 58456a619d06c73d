"""The daemon's log, which must neither wear out the SD card nor hold up counting."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable

from edge_tracker.service.streams import LineWriter

QUIET_SECONDS = 900.0
MOST_WAITING = 1000


class ImpatientHandler(logging.Handler):
    """Writes to standard error, and drops lines when nobody reads them."""

    def __init__(self) -> None:
        super().__init__()
        self._writer = LineWriter(2)
        self.addFilter(Repeats())

    def emit(self, record: logging.LogRecord) -> None:
        if self._writer.waiting < MOST_WAITING:
            self._writer.put(self.format(record))

    def flush(self) -> None:
        self._writer.wait(0.5)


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
