"""Head counts that do not flicker to zero."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, TypeVar

Area = TypeVar("Area")


class Occupancy(Generic[Area]):
    """An area keeps its last count until it has been empty for its delay."""

    def __init__(self, delays: Mapping[Area, float]) -> None:
        self.counts: dict[Area, int] = {}
        """Of the areas that do not read empty. It is replaced, never changed in place."""
        self._delays = delays
        self._clears_at: dict[Area, float] = {}

    def update(self, present: dict[Area, int], seconds: float) -> None:
        if present == self.counts:
            self._clears_at.clear()
            return
        emptied = self.counts.keys() - present.keys()
        self._clears_at = {area: self._clears_at.get(area, seconds + self._delays[area]) for area in emptied}
        self.counts = present | {area: self.counts[area] for area in emptied if seconds < self._clears_at[area]}
