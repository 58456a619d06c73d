"""Checking a live stream's time stamps against the clock."""

from __future__ import annotations

from collections import deque

TOLERANCE = 1.2
"""Rates that differ by less than this factor count as the same."""
SPAN_LIMITS = 0.5, 5.0
"""Seconds of one measurement. The first are short; later ones outlast a bad moment of the network."""
LEAST_IDLE = 0.3


class Pace:
    """Some cameras stamp in the wrong unit, or at their nominal rate while they send fewer frames.

    Delays in the network come in bursts, so only three like measurements in a row are believed.
    """

    def __init__(self) -> None:
        self._stretch = 1.0
        self._measured: deque[float] = deque(maxlen=3)
        self._watched = 0.0
        self._last: tuple[float, float] | None = None
        self._seconds = self._elapsed = self._stamped = self._waited = 0.0

    def correct(self, stamp: float, now: float, waited: float) -> float:
        """The real time of a frame that came at `now`, after the reader had `waited` for it. Stamps must rise."""
        if self._last:
            step = stamp - self._last[0]
            self._seconds += step * self._stretch
            self._stamped += step
            self._elapsed += now - self._last[1]
            self._waited += waited
            if self._elapsed >= min(max(self._watched / 6, SPAN_LIMITS[0]), SPAN_LIMITS[1]):
                self._measure()
        self._last = stamp, now
        return self._seconds

    def _measure(self) -> None:
        if self._waited < LEAST_IDLE * self._elapsed:  # frames were queued, so the clock has timed the reader
            self._measured.clear()
        else:
            self._measured.append(self._elapsed / self._stamped)
        if len(self._measured) == self._measured.maxlen and max(self._measured) < TOLERANCE * min(self._measured):
            stretch = sum(self._measured) / len(self._measured)
            self._stretch = 1.0 if 1 / TOLERANCE < stretch < TOLERANCE else stretch
        self._watched += self._elapsed
        self._elapsed = self._stamped = self._waited = 0.0
