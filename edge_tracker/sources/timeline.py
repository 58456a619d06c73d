"""One steady time for frames whose own stamps may be missing, restart or jump."""

from __future__ import annotations

import math


class Timeline:
    """Seconds from the first frame. They always rise."""

    def __init__(self, longest_step: float = math.inf) -> None:
        self._longest_step = longest_step
        self._seconds: float | None = None
        self._stamp: float | None = None
        self._gap = 0.0

    def place(self, stamp: float | None, period: float) -> float:
        """The time of the next frame. It follows the last by `period` if its stamp makes no sense."""
        step = math.nan if stamp is None or self._stamp is None else stamp - self._stamp
        if not 0 < step <= self._longest_step:
            step = period
        self._seconds = 0.0 if self._seconds is None else self._seconds + step + self._gap
        self._stamp, self._gap = stamp, 0.0
        return self._seconds

    def skip(self, seconds: float) -> None:
        """This much time passed without frames, and the next stamp is from another clock."""
        self._stamp = None
        self._gap += seconds
