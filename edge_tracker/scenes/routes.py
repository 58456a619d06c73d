"""Timed paths over the ground."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Self

import numpy as np

from edge_tracker.scenes.camera import Floats, Point

WALKING_SPEED = 1.3
TURN_SECONDS = 0.3


class Route:
    """Whoever follows it exists from its start to its end. Build it in one expression, before it is used."""

    def __init__(self, place: Point, *, start: float = 0.0, speed: float = WALKING_SPEED, facing: float = 0.0) -> None:
        """`facing` is in degrees anticlockwise from the x axis, and holds until the first step."""
        self.start = self.end = start
        self._speed = speed
        self._waypoints = [(start, *place, 0.0)]
        self._headings = [(start, math.radians(facing))]

    def to(self, *places: Point, speed: float | None = None, turning: bool = True) -> Self:
        """Go to each place in a straight line; without `turning`, sideways or backwards if need be."""
        for x, y in places:
            _, from_x, from_y, travelled = self._waypoints[-1]
            length = math.hypot(x - from_x, y - from_y)
            seconds = length / (speed or self._speed)
            if turning and length:
                self._turn(math.atan2(y - from_y, x - from_x), min(TURN_SECONDS, seconds / 2))
            self.end += seconds
            self._waypoints.append((self.end, x, y, travelled + length))
        return self

    def wait(self, seconds: float) -> Self:
        self.end += seconds
        self._waypoints.append((self.end, *self._waypoints[-1][1:]))
        return self

    def place(self, seconds: float) -> Point:
        times, x, y, _ = self._waypoint_columns
        return float(np.interp(seconds, times, x)), float(np.interp(seconds, times, y))

    def heading(self, seconds: float) -> float:
        """Radians anticlockwise from the x axis."""
        times, headings = self._heading_columns
        return float(np.interp(seconds, times, headings))

    def pace(self, seconds: float) -> tuple[float, float]:
        """Metres travelled, and the speed, eased so that legs come to rest smoothly."""
        times, _, _, travelled = self._waypoint_columns
        before, now, after = np.interp((seconds - 0.2, seconds, seconds + 0.2), times, travelled).tolist()
        return now, (after - before) / 0.4

    def _turn(self, heading: float, seconds: float) -> None:
        since, last = self._headings[-1]
        if self.end == self.start:
            self._headings = [(self.start, heading)]
        else:
            turned = last + math.remainder(heading - last, math.tau)
            self._headings += [(max(since, self.end - seconds), last), (self.end + seconds, turned)]

    @cached_property
    def _waypoint_columns(self) -> Floats:
        return np.array(self._waypoints).T.copy()

    @cached_property
    def _heading_columns(self) -> Floats:
        return np.array(self._headings).T.copy()
