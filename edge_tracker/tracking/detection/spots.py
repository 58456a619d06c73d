"""When each block of the picture last stirred. Where no track accounts for that, the background may hide someone."""

from __future__ import annotations

import math
from collections.abc import Iterator

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.kernels import regions
from edge_tracker.kernels.regions import Grid
from edge_tracker.kernels.stirring import BLOCK
from edge_tracker.tracking.boxes import Bounds, cells, length
from edge_tracker.tracking.layers.layer import Layer

FIRST_WAIT_S, BACKING_OFF, FORGIVEN_S = 0.15, 1.8, 60.0
"""A spot that stirs and shows nobody is asked about ever more seldom."""
WAKE, WAKE_S = 0.3, 0.5
"""For this far round a layer, in body heights, and this long after it, stirring is its shadow or the codec's."""
RECENT_S, FORGOTTEN_S = 1.0, 3.0
TRAIL_PACE, TRAIL_STEP, TRAIL_LENGTH = 0.3, 0.2, 1.6
LEAST_BLOCKS = 3
"""Near each other. One that has plainly stirred counts for four."""
NEIGHBOURHOOD = np.ones((5, 3), np.uint8)
NEVER = -1e30
SLIGHTLY, PLAINLY = 1, 2


class Spots:
    def __init__(self, shape: tuple[int, ...]) -> None:
        def grid(value: float = NEVER) -> Grid:
            return Grid(np.full(shape, value), BLOCK)

        self._stirred, self._plainly = grid(), grid()
        self._free, self._plainly_free = grid(), grid()
        """The same times, for stirring that no track accounts for."""
        self._passed, self._settled, self._due, self._tries = grid(), grid(), grid(), grid(0.0)
        """When a track was last near; up to when stirring needs no question; when the next may be, and their number."""
        self._tried_at = self._free_at = -math.inf

    def restart(self) -> None:
        self._due.values[:], self._tries.values[:] = NEVER, 0

    def note(self, blocks: Plane, layers: list[Layer], seconds: float, dt: float) -> None:
        """Take the blocks that have stirred in the last `dt`."""
        for layer in layers:
            box, wake = layer.box, (WAKE + layer.pace * dt) * layer.body.height
            if layer.id or (layer.belief.was_other and layer.moving):
                reach = wake * min(0.3 + 2 * layer.pace, 1) + BLOCK / 2
                self._passed.fill(box, reach, seconds)
                if layer.pace < TRAIL_PACE:  # whoever lingers may be lost there, but a passer-by leaves nobody behind
                    self._due.fill(box, reach, seconds)
                    self._tries.fill(box, reach, 0)
                wake = max(wake, reach)
            if layer.id or layer.belief.log_odds > 0 or layer.travel > 1:
                self._settled.fill(box, wake, seconds)
        self._stirred.stamp(blocks, SLIGHTLY, seconds)
        self._plainly.stamp(blocks, PLAINLY, seconds)
        if self._free.stamp(blocks, SLIGHTLY, seconds, self._passed, seconds - WAKE_S):
            self._plainly_free.stamp(blocks, PLAINLY, seconds, self._passed, seconds - WAKE_S)
            self._free_at = seconds

    def stirring(self, box: Bounds, seconds: float, *, free: bool = False) -> tuple[int, int]:
        """How many blocks of a box have just stirred, and how many it has."""
        return (self._free if free else self._stirred).count(box, 1, seconds)

    def recent(self, box: Bounds, seconds: float) -> int:
        """How many blocks of a box have lately stirred under no track."""
        return self._free.count(box, 0, seconds - RECENT_S)[0]

    def activity(self, box: Bounds, seconds: float) -> float:
        """The share of a box that has lately and plainly stirred, under a track or not."""
        active, size = self._plainly.count(box, 0, seconds - RECENT_S)
        return active / (size + 4)

    def liveliness(self, box: Bounds, seconds: float) -> float:
        """The same under no track, less the share of its surroundings. Wind moves both."""
        since, margin = seconds - RECENT_S, BLOCK / 2
        inside, size = self._plainly_free.count(box, margin, since)
        around, whole = self._plainly_free.count(box, margin + max(0.4 * (length(box) + BLOCK), 2 * BLOCK), since)
        return inside / (size + 4) - 1.5 * (around - inside) / (whole - size + 1)

    def trail(self, layer: Layer) -> Iterator[tuple[float, Bounds]]:
        """Where a new track was before it had a layer, latest first: straight back, as far as the picture stirred."""
        if not layer.motion.path or layer.pace < TRAIL_PACE:
            return
        (since, (left, top, right, bottom)), now = layer.motion.path[0], layer.box
        back = complex(left + right - now[0] - now[2], top + bottom - now[1] - now[3]) / 2
        if abs(back) < TRAIL_STEP / 2 * layer.body.height:
            return
        for step in range(1, round(TRAIL_LENGTH / TRAIL_STEP) + 1):
            shift = back / abs(back) * step * TRAIL_STEP * layer.body.height
            box = left + shift.real, top + shift.imag, right + shift.real, bottom + shift.imag
            seconds = since - step * TRAIL_STEP / layer.pace
            stirred, blocks = self._stirred.count(box, -0.2 * min(right - left, bottom - top), seconds - 0.5)
            if stirred <= blocks / 2:
                return
            yield seconds, box

    def liveliest(self, seconds: float) -> tuple[float, float, float] | None:
        """Its x and y, and how often it has been asked about in vain."""
        since = seconds - FORGOTTEN_S
        grids = self._free, self._plainly_free, self._settled, self._due, self._tries
        if self._free_at < since or not (cell := regions.liveliest(*grids, since, seconds, LEAST_BLOCKS)):
            return None
        row, column = cell
        return (column + 0.5) * BLOCK, (row + 0.5) * BLOCK, float(self._tries.values[row, column])

    def asked(self, box: Bounds, seconds: float, longest_wait: float) -> None:
        region = cells(box, BLOCK)
        waiting = self._free.values[region] > np.maximum(self._settled.values[region], seconds - FORGOTTEN_S)
        self._settled.fill(box, 0, seconds)
        if waiting.any():
            self._tries.values[:] *= math.exp((self._tried_at - seconds) / FORGIVEN_S)
            self._tried_at, tries = seconds, self._tries.values[region]
            near = cv2.dilate(waiting.view(np.uint8), NEIGHBOURHOOD).astype(bool)
            wait = FIRST_WAIT_S * BACKING_OFF ** np.minimum(tries[near], 20)
            self._due.values[region][near] = seconds + np.minimum(wait, longest_wait)
            tries[near] += 1
