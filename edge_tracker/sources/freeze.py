"""Telling a frozen picture from a scene in which nothing moves."""

from __future__ import annotations

import math

import cv2
import numpy as np

from edge_tracker.frame import Frame, Plane

FROZEN_SECONDS = 10.0
LOOK_SECONDS = 0.5
KEYLESS_SECONDS = 60.0
"""In a stream without key frames, any picture stands in for one after this long."""
MOST_STRAYS = 10
"""An encoder that is hunting for its bit rate may code one picture in this many ways before it repeats itself."""
BLOCKS, MOVEMENT = (24, 18), 16
"""Compression does not shift the mean of such a block by this many grey levels."""
BLACK = 32
"""Noise is clipped away in a black picture. The tracker reports that as dark."""


class FreezeWatch:
    """A strong encoder repeats a still scene exactly, but only up to its next key frame.

    Each key frame is coded afresh from the sensor's noise, so two in a row are equal only if the sensor has stopped.
    """

    def __init__(self) -> None:
        self.frozen = False
        self.alive = False
        """The latest evidence is of a working sensor. At first there is none either way."""
        self._blocks: Plane | None = None
        self._key: Frame | None = None
        self._looked_at = -math.inf
        self._repeated_since: float | None = None
        self._repeats = self._strays = self._fresh = 0

    def watch(self, frame: Frame, *, key: bool) -> None:
        if frame.seconds - self._looked_at >= LOOK_SECONDS:
            self._looked_at = frame.seconds
            self._look_for_movement(frame)
        age = frame.seconds - self._key.seconds if self._key else math.inf
        if age >= (LOOK_SECONDS if key else KEYLESS_SECONDS):
            if self._key:
                self._compare(self._key, frame)
            self._key = Frame(frame.y, frame.u, frame.v, frame.seconds, frame.size)

    def _look_for_movement(self, frame: Frame) -> None:
        blocks = np.asarray(cv2.resize(frame.y[::3, ::3], BLOCKS, interpolation=cv2.INTER_AREA), np.uint8)
        if self._blocks is None:
            self._blocks = blocks
        elif cv2.absdiff(blocks, self._blocks).max() >= MOVEMENT or blocks.max() < BLACK:
            self._blocks = blocks
            self._thaw()

    def _compare(self, before: Frame, frame: Frame) -> None:
        if np.array_equal(before.y, frame.y):
            if self._repeated_since is None:
                self._repeated_since = before.seconds
            self._repeats, self._strays, self._fresh = self._repeats + 1, self._strays + self._fresh, 0
            self.frozen, self.alive = (
                self._repeats > 1 and frame.seconds - self._repeated_since >= FROZEN_SECONDS,
                False,
            )
        else:
            self._fresh += 1
            allowed = min(2 * self._strays, MOST_STRAYS) if self.frozen else MOST_STRAYS
            if not self._repeats or self._fresh > allowed:
                self._thaw()

    def _thaw(self) -> None:
        self.frozen, self.alive, self._repeated_since = False, True, None
        self._repeats = self._strays = self._fresh = 0
