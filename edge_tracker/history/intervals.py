"""A set of stretches of time."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Iterable


class Intervals:
    """Stretches that overlap count once."""

    def __init__(self, stretches: Iterable[tuple[int, int]]) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in sorted(stretches):
            if self.ends and start <= self.ends[-1]:
                self.ends[-1] = max(self.ends[-1], end)
            elif start < end:
                self.starts.append(start)
                self.ends.append(end)
        self._sums = [0, *itertools.accumulate(end - start for start, end in zip(self.starts, self.ends, strict=True))]

    def __contains__(self, time: int) -> bool:
        index = bisect.bisect(self.starts, time)
        return index > 0 and time < self.ends[index - 1]

    def between(self, start: int, end: int) -> int:
        """How much of that time is covered."""
        return self._before(end) - self._before(start)

    def _before(self, time: int) -> int:
        index = bisect.bisect(self.starts, time)
        return self._sums[index] - max(self.ends[index - 1] - time, 0) if index else 0
