"""Places that stir with no track on them. Someone may be there whom the background holds, or hides."""

from __future__ import annotations

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.kernels.stirring import BLOCK
from edge_tracker.tracking.boxes import Bounds, cells, grown, length
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.traits import Traits

FIRST_WAIT_S, BACKING_OFF, FORGIVEN_S = 0.15, 1.8, 60.0
"""A spot that stirs and shows nobody is asked about ever more seldom."""
WAKE, WAKE_S = 0.3, 0.5
"""For this far round a layer, in body heights, and this long after it, stirring is its shadow or the codec's."""
RECENT_S, FORGOTTEN_S = 1.0, 3.0
TRAIL_PACE, TRAIL_STEP, TRAIL_LENGTH = 0.3, 0.2, {"upright": 0.4, "overhead": 1.6}
LEAST_BLOCKS = 3
"""Near each other. One that has plainly stirred counts for four."""
NEIGHBOURHOOD = np.ones((5, 3), np.uint8)


class Spots:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._stirred_at = np.full(shape, -np.inf)
        """When each block last stirred under no track."""
        self._plainly_at, self._active_at, self._passed_at, self._due_at = np.full((4, *shape), -np.inf)
        self._waiting, self._tries = np.zeros(shape, bool), np.zeros(shape)
        self._tried_at = self._last_stir = -math.inf

    def restart(self) -> None:
        self._due_at[:], self._tries[:] = -np.inf, 0

    def note(self, blocks: Plane, layers: list[Layer], seconds: float) -> NDArray[np.bool_]:
        """Take the blocks that have just stirred, and return those that no track accounts for."""
        for layer in layers:
            if layer.id:
                reach = WAKE * layer.body.height * min(0.3 + 2 * layer.pace, 1) + BLOCK / 2
                region = cells(grown(layer.box, reach), BLOCK)
                self._passed_at[region], self._tries[region], self._due_at[region] = seconds, 0, seconds
        free: NDArray[np.bool_] = (blocks > 0) & (self._passed_at < seconds - WAKE_S)
        self._active_at[plain := blocks > 1] = seconds
        if free.any():
            self._stirred_at[free], self._last_stir = seconds, seconds
            self._plainly_at[free & plain] = seconds
            self._waiting |= free
            for layer in layers:
                if layer.id or layer.belief.log_odds > 0:
                    self._waiting[cells(grown(layer.box, WAKE * layer.body.height), BLOCK)] = False
        return free

    def recent(self, box: Bounds, seconds: float) -> int:
        """How many blocks of a box have lately stirred."""
        return _count(self._stirred_at, box, seconds - RECENT_S)[0]

    def activity(self, box: Bounds, seconds: float) -> float:
        """The share of a box that has lately and plainly stirred, under a track or not."""
        active, size = _count(self._active_at, box, seconds - RECENT_S)
        return active / (size + 4)

    def liveliness(self, box: Bounds, seconds: float) -> float:
        """The share of a box that has lately and plainly stirred, less that of its surroundings. Wind moves both."""
        box, since = grown(box, BLOCK / 2), seconds - RECENT_S
        inside, size = _count(self._plainly_at, box, since)
        around, whole = _count(self._plainly_at, grown(box, max(0.4 * length(box), 2 * BLOCK)), since)
        return inside / (size + 4) - 1.5 * (around - inside) / (whole - size + 1)

    def trail(self, layer: Layer, traits: Traits) -> Iterator[tuple[float, Bounds]]:
        """Where a new track was before it had a layer, latest first: straight back, as far as the picture stirred."""
        if not layer.motion.path or layer.pace < TRAIL_PACE or layer.travel < TRAIL_STEP:
            return
        (since, first), (x, y) = layer.motion.path[0], layer.motion.origin
        for step in range(1, round(TRAIL_LENGTH[traits.kind] / TRAIL_STEP) + 1):
            right, down = (step * TRAIL_STEP / layer.travel * way for way in (x - layer.body.x, y - layer.body.y))
            box = first[0] + right, first[1] + down, first[2] + right, first[3] + down
            seconds, core = (
                since - step * TRAIL_STEP / layer.pace,
                grown(box, -0.2 * min(box[2] - box[0], box[3] - box[1])),
            )
            stirred, blocks = _count(self._stirred_at, core, seconds - 0.5)
            if stirred <= blocks / 2:
                return
            yield seconds, box

    def liveliest(self, seconds: float) -> tuple[float, float, float] | None:
        """Its x and y, and how often it has been asked about in vain."""
        if seconds - self._last_stir > FORGOTTEN_S:
            return None
        self._waiting &= self._stirred_at > np.maximum(self._passed_at, seconds - FORGOTTEN_S)
        if not (due := self._waiting & (self._due_at <= seconds)).any():
            return None
        strength = due * (1 + np.uint8(3) * (self._plainly_at > seconds - FORGOTTEN_S))
        near = cv2.boxFilter(strength, -1, (3, 5), normalize=False, borderType=cv2.BORDER_CONSTANT)
        worth = near * (due & (near >= LEAST_BLOCKS)) / (1 + self._tries)
        row, column = divmod(int(worth.argmax()), worth.shape[1])
        return (
            ((column + 0.5) * BLOCK, (row + 0.5) * BLOCK, float(self._tries[row, column]))
            if worth[row, column]
            else None
        )

    def asked(self, box: Bounds, seconds: float, longest_wait: float) -> None:
        region = cells(box, BLOCK)
        if (waiting := self._waiting[region]).any():
            self._tries *= math.exp((self._tried_at - seconds) / FORGIVEN_S)
            self._tried_at, tries = seconds, self._tries[region]
            near = cv2.dilate(waiting.view(np.uint8), NEIGHBOURHOOD).astype(bool)
            self._due_at[region][near] = seconds + np.minimum(
                FIRST_WAIT_S * BACKING_OFF ** tries[near].clip(0, 20), longest_wait
            )
            tries[near] += 1
            waiting[:] = False


def _count(times: NDArray[np.float64], box: Bounds, since: float) -> tuple[int, int]:
    """How many of a box's blocks have a later time, and how many it has."""
    region = times[cells(box, BLOCK)]
    return int(np.count_nonzero(region > since)), region.size
