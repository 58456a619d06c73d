"""How the daemon is doing."""

from __future__ import annotations

import logging
import time

from edge_tracker.history.database import encode

log = logging.getLogger(__name__)

REPORT_SECONDS = 10.0


class Health:
    def __init__(self, now: float) -> None:
        self.frames = 0
        self._problems: dict[str, str] = {}
        self._started = self._measured_at = now
        self._cpu_seconds = time.process_time()
        self._rates: dict[str, float | None] = {"fps": None, "cpu_ms_per_frame": None}
        self._changed = True

    def note(self, subject: str, problem: str | None) -> None:
        """Set or clear the problem with a subject. A change is logged and published."""
        if problem == self._problems.get(subject):
            return
        self._changed = True
        if problem:
            self._problems[subject] = problem
            log.warning("%s", problem)
        else:
            del self._problems[subject]
            log.info("%s: fine again", subject)

    def due(self, now: float) -> bool:
        return self._changed or now - self._measured_at >= REPORT_SECONDS

    def message(self, now: float, *, dropped_frames: int, events_lost: int) -> str:
        if (period := now - self._measured_at) >= REPORT_SECONDS:
            spent = time.process_time() - self._cpu_seconds
            cost = round(1000 * spent / self.frames, 2) if self.frames else None
            self._rates = {"fps": round(self.frames / period, 1), "cpu_ms_per_frame": cost}
            self.frames, self._measured_at, self._cpu_seconds = 0, now, self._cpu_seconds + spent
        self._changed = False
        return encode(
            {
                **self._rates,
                "dropped_frames": dropped_frames,
                "events_lost": events_lost,
                "uptime_seconds": int(now - self._started),
                "problems": list(self._problems.values()),
            }
        )
