"""Deciding who is in which zone."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.counting.events import Event, ZoneEntered, ZoneLeft
from edge_tracker.counting.layout import Anchor, Point, Zone
from edge_tracker.counting.places import BOTTOM_BAND, MARGIN, Place
from edge_tracker.counting.visitors import Visitor

CELLS = 32
"""Per picture height, in the grid that says which zones are near a spot."""
ON_THE_EDGE = 1e-5
"""Feet cut by the picture lie exactly on the edge of a zone that is drawn up to it, and are inside."""
HANDOVER_SECONDS = 1.5
"""Someone who stays this long in the next zone is not swaying, however near the border they are."""
RASTER, SLIVER = 200, 5
"""Pixels per picture height, and across the widest overlap that is a slip of the hand."""

BodyPart = Anchor | Literal["seat"]


class Zones:
    """The zones in the units of `Place`. Following someone costs the same however many zones lie elsewhere."""

    def __init__(self, zones: Mapping[str, Zone], anchor: Anchor, aspect: float) -> None:
        self._outlines = {name: _outline(zone, aspect) for name, zone in zones.items()}
        self._anchors = {name: zone.anchor or anchor for name, zone in zones.items()}
        self._seats = {name for name, zone in zones.items() if zone.anchor is None and anchor == "feet"}
        self._by_centre = "centre" in self._anchors.values()
        self._apart: dict[frozenset[str], bool] = {}
        self._near: dict[tuple[BodyPart, int, int], list[str]] = defaultdict(list)
        for name, outline in self._outlines.items():
            left, top = ((outline.min(axis=0) - ON_THE_EDGE) * CELLS).astype(int)
            right, bottom = ((outline.max(axis=0) + ON_THE_EDGE) * CELLS).astype(int)
            parts: list[BodyPart] = ["feet", "seat"] if name in self._seats else [self._anchors[name]]
            for cell in itertools.product(parts, range(left, right + 1), range(top, bottom + 1)):
                self._near[cell].append(name)

    def follow(self, visitor: Visitor, now: Place, events: list[Event]) -> None:
        """Bring the visitor's stays up to date."""
        stays, seated = visitor.stays, visitor.posture.seated
        here = self._holding("feet", now.x, now.feet)
        if self._by_centre:
            here += self._holding("centre", now.x, now.centre)
        if seated and (seats := self._holding("seat", now.x, now.seat)):
            here = seats + [name for name in here if not any(self._are_apart(name, seat) for seat in seats)]
        if not visitor.elsewhere_since and here == list(stays):  # as in nearly every frame
            return
        visitor.elsewhere_since = {
            name: visitor.elsewhere_since.get(name, now.seconds)
            for name in stays
            if name not in here and any(self._are_apart(name, other) for other in here)
        }
        for name in [name for name in stays if name not in here]:
            depth = self._depth(name, _point(self._anchors[name], now))
            if seated and name in self._seats:
                depth = max(depth, self._depth(name, _point("seat", now)))
            away = now.seconds - visitor.elsewhere_since.get(name, now.seconds)
            if depth < -MARGIN * now.body or away > HANDOVER_SECONDS:
                events.append(leave(stays, name, now.seconds, visitor.id))
        for name in here:
            if name not in stays and not any(self._are_apart(name, other) for other in stays):
                stays[name] = now.seconds
                events.append(ZoneEntered(now.seconds, visitor.id, name))

    def _holding(self, part: BodyPart, x: float, y: float) -> list[str]:
        near = self._near.get((part, int(x * CELLS), int(y * CELLS)))
        return [name for name in near if self._depth(name, (x, y)) >= -ON_THE_EDGE] if near else []

    def _depth(self, name: str, point: Point) -> float:
        return cv2.pointPolygonTest(self._outlines[name], point, True)

    def _are_apart(self, one: str, other: str) -> bool:
        """Whether nobody can be in both: they go by the same anchor, and at most touch."""
        if one == other or self._anchors[one] != self._anchors[other]:
            return False
        if (pair := frozenset((one, other))) not in self._apart:
            self._apart[pair] = not _overlap(self._outlines[one], self._outlines[other])
        return self._apart[pair]


def leave(stays: dict[str, float], name: str, seconds: float, track_id: int) -> ZoneLeft:
    return ZoneLeft(seconds, track_id, name, seconds - stays.pop(name))


def _point(part: BodyPart, place: Place) -> Point:
    return place.x, place.feet if part == "feet" else place.centre if part == "centre" else place.seat


def _outline(zone: Zone, aspect: float) -> NDArray[np.float32]:
    """Corners just short of the picture's bottom go down to it, or feet cut by the picture would be below the zone."""
    x, y = np.array(zone.points, float).T
    lowest = (y >= 1 - BOTTOM_BAND) & (y > (y.min() + y.max()) / 2)
    return np.column_stack([x * aspect, np.where(lowest, 1, y)]).astype(np.float32)


def _overlap(*outlines: NDArray[np.float32]) -> bool:
    """Whether two zones share more than a sliver, or most of a zone that is itself a sliver."""
    corners = [np.rint(outline * RASTER).astype(np.int32) + 1 for outline in outlines]
    columns, rows = np.concatenate(corners).max(axis=0) + 2
    one, other = (cv2.fillPoly(np.zeros((rows, columns), np.uint8), [polygon], (1,)) for polygon in corners)
    shared = cv2.bitwise_and(one, other)
    wide = cv2.erode(shared, np.ones((SLIVER + 2, SLIVER + 2), np.uint8)).any()
    return bool(wide or 2 * shared.sum() > min(one.sum(), other.sum()))
