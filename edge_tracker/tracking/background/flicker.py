"""Undoing exposure that pumps and the rolling bands of mains flicker, which no one gain can follow."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking.background.model import Survey

Floats = NDArray[np.float32]

SAMPLES = np.s_[2::4, 4::8]
UNCLIPPED = 6, 249
UNSTEADY_GAIN, UNSTEADY_AGREEING = 0.03, 0.55
"""A survey beyond either is worth a trial."""
LEAST_ERROR, LEAST_EXPLAINED = 2.0, 0.45
"""A trial succeeds if a gain alone leaves this many grey levels, and the fit removes this share of them."""
TRIAL_EVERY_S, SUCCESSES, ACTIVE_S = 0.15, 3, 4.0
"""A switch or a cloud passes one trial, and flicker passes them again and again."""
SWING = 0.08
"""A gain that swings by this much, up and down in turn, counts as a success too."""
GAINS = 0.3, 3.0
LEAK = 0.04
"""The share of a change that is left in the frame, so that the background follows dusk."""


class Flicker:
    def __init__(self) -> None:
        self._suspect = False
        self._successes, self._swing = 0, 0.0
        self._tried_at = self._succeeded_at = -math.inf

    @property
    def is_likely(self) -> bool:
        return self._successes > 0

    def note(self, survey: Survey, seconds: float) -> None:
        self._note_swing(survey.gain - 1, seconds)
        self._suspect = abs(survey.gain - 1) > UNSTEADY_GAIN or survey.agreeing < UNSTEADY_AGREEING

    def _note_swing(self, swing: float, seconds: float) -> None:
        if abs(swing) > SWING:
            if swing * self._swing < 0:
                self._successes, self._succeeded_at = self._successes + 1, seconds
            self._swing = swing

    def steadied(self, frame: Frame, mean: Floats, cover: Plane) -> Frame:
        """`frame` at the exposure of the background's `mean` while the camera flickers, and otherwise as it is."""
        if frame.seconds - self._succeeded_at > ACTIVE_S:
            self._successes = 0
        active, trial = self._successes >= SUCCESSES, frame.seconds - self._tried_at >= TRIAL_EVERY_S
        if not active and not (self._suspect and trial):
            return frame
        seen, known = frame.y[SAMPLES].astype(np.float32), mean[SAMPLES]
        usable = (
            (cover[1::2, 2::4] == 0)
            & (np.minimum(seen, known) > UNCLIPPED[0])
            & (np.maximum(seen, known) < UNCLIPPED[1])
        )
        if usable.mean() < 0.15:
            return frame
        gains, offset = _fit(seen, known, usable)
        if not GAINS[0] < gains.mean() < GAINS[1]:
            return frame
        if trial:
            self._tried_at = frame.seconds
            plain = np.median(abs(seen - np.median(seen[usable] / known[usable]) * known)[usable])
            fitted = np.median(abs(seen - gains * known - offset)[usable])
            if plain > LEAST_ERROR and fitted < (1 - LEAST_EXPLAINED) * plain:
                self._successes, self._succeeded_at = self._successes + 1, frame.seconds
        if active:
            self._note_swing(float(gains.mean()) + offset / 128 - 1, frame.seconds)
        return replace(frame, y=_undone(frame.y, mean, gains, offset)) if active else frame


def _fit(seen: Floats, known: Floats, usable: NDArray[np.bool_]) -> tuple[Floats, float]:
    """A gain for each row of samples, and one offset, by least squares that ignore whoever is in the way."""
    weights, gains, offset = usable.astype(np.float32), np.ones((len(seen), 1), np.float32), 0.0
    for _ in range(4):
        totals = [(weights * term).sum(axis=1, keepdims=True) for term in (1, known, seen, known * known, known * seen)]
        count, by_known, by_seen, squares, products = totals
        # Each row borrows from those beside it, which fills in rows that are black or hidden.
        near_known, near_squares, near_products = (_smoothed(total) for total in (by_known, squares, products))
        squares = squares + 1e-3
        offset = float((by_seen - by_known * products / squares).sum() / ((count - by_known**2 / squares).sum() + 1))
        gains = (near_products - offset * near_known + 1e-3) / (near_squares + 1e-3)
        error = seen - gains * known - offset
        spread = 2 * np.median(abs(error[usable])) + 1
        weights = np.asarray(usable / (1 + (error / spread) ** 2) ** 2, np.float32)
    return gains, offset


def _smoothed(column: Floats) -> Floats:
    return np.asarray(cv2.blur(column, (1, 3)) + 0.02 * column.mean(), np.float32)


def _undone(luma: Plane, mean: Floats, gains: Floats, offset: float) -> Plane:
    rows = np.asarray(cv2.resize(gains.astype(np.float32), (1, len(luma))), np.float32).clip(*GAINS)
    steady = (luma - np.float32(offset)) / rows
    # A clipped pixel says only that the truth lies beyond it.
    np.maximum(steady, mean, out=steady, where=luma >= UNCLIPPED[1])
    np.minimum(steady, mean, out=steady, where=luma <= UNCLIPPED[0])
    return np.asarray((steady * float(gains.mean()) ** LEAK + 0.5).clip(0, 255), np.uint8)
