"""Deciding who is in which zone."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Mapping

import cv2
import numpy as np

from edge_tracker.counting.events import Event, ZoneEntered, ZoneLeft
from edge_tracker.counting.layout import Anchor, Zone
from edge_tracker.counting.places import MARGIN, Place

CELLS = 32
"""Per picture height, in the grid that says which zones are near a spot."""
ON_THE_EDGE = 1e-5
"""Feet cut by the picture lie exactly on the edge of a zone that is drawn up to it, and are inside."""


class Zones:
    """The zones in the units of `Place`. Following someone costs the same however many zones lie elsewhere."""

    def __init__(self, zones: Mapping[str, Zone], anchor: Anchor, aspect: float) -> None:
        self._outlines = {
            name: (np.array(zone.points) * (aspect, 1)).astype(np.float32) for name, zone in zones.items()
        }
        self._feet = {name: (zone.anchor or anchor) == "feet" for name, zone in zones.items()}
        self._near: dict[tuple[bool, int, int], list[str]] = defaultdict(list)
        for name, outline in self._outlines.items():
            left, top = ((outline.min(axis=0) - ON_THE_EDGE) * CELLS).astype(int)
            right, bottom = ((outline.max(axis=0) + ON_THE_EDGE) * CELLS).astype(int)
            for cell in itertools.product([self._feet[name]], range(left, right + 1), range(top, bottom + 1)):
                self._near[cell].append(name)

    def follow(self, stays: dict[str, float], now: Place, track_id: int, events: list[Event]) -> None:
        """Bring `stays`, the times at which someone entered the zones they are in, up to date."""
        for name in tuple(stays):
            if self._depth(name, now) < -MARGIN * now.body:
                events.append(leave(stays, name, now.seconds, track_id))
        for feet, y in ((True, now.feet), (False, now.centre)):
            for name in self._near.get((feet, int(now.x * CELLS), int(y * CELLS)), ()):
                if name not in stays and self._depth(name, now) >= -ON_THE_EDGE:
                    stays[name] = now.seconds
                    events.append(ZoneEntered(now.seconds, track_id, name))

    def _depth(self, name: str, place: Place) -> float:
        point = place.x, place.feet if self._feet[name] else place.centre
        return cv2.pointPolygonTest(self._outlines[name], point, True)


def leave(stays: dict[str, float], name: str, seconds: float, track_id: int) -> ZoneLeft:
    return ZoneLeft(seconds, track_id, name, seconds - stays.pop(name))
