"""One steady time for frames whose own stamps may be missing, rounded, restart or jump."""

from __future__ import annotations

import math

ROUNDING_SECONDS = 0.0011
"""Matroska and FLV keep only milliseconds, so a step between two stamps can be this far off."""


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


class FrameGrid:
    """Undoes a container's rounding, so that the same pictures get the very same times in any kind of file."""

    def __init__(self, fps: float) -> None:
        # Containers round the rate too: NTSC's 30000/1001 may be noted as 29.97.
        usual = min(round(fps), round(fps * 1.001) * 1000 / 1001, key=lambda rate: abs(rate - fps))
        self._fps = usual if math.isclose(usual, fps, rel_tol=2e-4) else fps
        self._origin, self._periods, self._last = 0.0, 0, 0.0

    def snap(self, seconds: float) -> float:
        """`seconds` start at 0 and rise."""
        step, self._last = seconds - self._last, seconds
        periods = round(step * self._fps)
        snapped = self._origin + (self._periods + periods) / self._fps
        if periods and abs(step - periods / self._fps) < ROUNDING_SECONDS and abs(snapped - seconds) < 0.5 / self._fps:
            self._periods += periods
        else:
            self._origin, self._periods = max(round(seconds, 3), self._origin + self._periods / self._fps), 0
        return self._origin + self._periods / self._fps
