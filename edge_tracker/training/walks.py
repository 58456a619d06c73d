"""Follows blobs of foreground from picture to picture, with no idea of their shape."""

from __future__ import annotations

import functools
import itertools
import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from edge_tracker.frame import Frame, Plane
from edge_tracker.training.silhouettes import SOLID

SMALLEST_AREA = 50
"""In working pixels. Anything smaller has no outline worth learning."""
BRIDGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 7))
"""Joins the parts of a body that a belt or a neck of the background's colour has separated."""
FRAGMENT_SHARE = 0.35
"""Beside a blob, one with less than this share of its area is a piece of it and not a companion."""
LONGEST_WALK = 50
"""Sightings. A longer walk is handed over in parts, which bounds memory."""


@dataclass(frozen=True, eq=False)
class Blob:
    seconds: float
    left: int
    top: int
    mask: Plane
    """The foreground map inside the blob's box, with other blobs erased."""
    picture: Plane
    area: float
    cut_off: bool
    """It touches the edge of the picture."""

    @property
    def centre(self) -> complex:
        return complex(self.left + self.mask.shape[1] / 2, self.top + self.mask.shape[0] / 2)

    @property
    def size(self) -> float:
        return math.sqrt(self.area)

    def meets(self, other: Blob) -> bool:
        """Whether their boxes overlap."""
        offset = self.centre - other.centre
        height, width = (ours + theirs for ours, theirs in zip(self.mask.shape, other.mask.shape, strict=True))
        return 2 * abs(offset.real) < width and 2 * abs(offset.imag) < height


@dataclass(eq=False)
class Walk:
    id: int
    blobs: list[Blob] = field(default_factory=list)
    group: bool = False
    """It formed when two blobs met, or ended when they parted."""


def find_blobs(foreground: Plane, frame: Frame) -> list[Blob]:
    """Largest first."""
    solid = cv2.morphologyEx((foreground >= SOLID).astype(np.uint8), cv2.MORPH_CLOSE, BRIDGE)
    picture = functools.cache(frame.to_bgr)
    blobs = []
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if width * height < SMALLEST_AREA:
            continue
        box = np.s_[top : top + height, left : left + width]
        inside = cv2.drawContours(np.zeros((height, width), np.uint8), [outline], 0, (1,), -1, offset=(-left, -top))
        mask = np.asarray(foreground[box] * inside, np.uint8)
        if (area := np.count_nonzero(mask >= SOLID)) >= SMALLEST_AREA:
            cut_off = min(left, top, solid.shape[1] - left - width, solid.shape[0] - top - height) == 0
            blobs.append(Blob(frame.seconds, left, top, mask, picture()[box].copy(), int(area), cut_off))
    return sorted(blobs, key=lambda blob: -blob.area)


class Walks:
    """Links each blob to the one before it for as long as the link is one to one."""

    def __init__(self) -> None:
        self._open: list[Walk] = []
        self._ids = itertools.count(1)

    def update(self, blobs: list[Blob]) -> list[Walk]:
        """Take the next picture's blobs, and return the walks that are over. No blobs end them all."""
        before, self._open = self._open, []
        heirs = {walk: _leading([blob for blob in blobs if blob.meets(walk.blobs[-1])]) for walk in before}
        for blob in blobs:
            claims = {walk.blobs[-1]: walk for walk in before if blob in heirs[walk]}
            sources = [claims[last] for last in _leading(list(claims))]
            if len(sources) == 1 and len(heirs[sources[0]]) == 1:
                walk = sources[0]
                if len(walk.blobs) >= LONGEST_WALK:
                    walk = Walk(walk.id, group=walk.group)
            else:
                walk = Walk(next(self._ids), group=len(sources) > 1)
            self._open.append(walk)
        for walk, blob in zip(self._open, blobs, strict=True):
            walk.blobs.append(blob)
        for walk in before:
            walk.group |= len(heirs[walk]) > 1
        return [walk for walk in before if walk not in self._open]


def _leading(blobs: list[Blob]) -> list[Blob]:
    largest = max((blob.area for blob in blobs), default=0)
    return [blob for blob in blobs if blob.area >= FRAGMENT_SHARE * largest]
