"""Finding objects in foreground that no trusted layer explains."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

import numpy as np

from edge_tracker.kernels import search
from edge_tracker.kernels.body import Body
from edge_tracker.tracking.blobs import Blob, axes
from edge_tracker.tracking.boxes import Bounds, nesting, overlap, shared_area
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.guesses import filling, guess_bodies
from edge_tracker.tracking.judge import Judge
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.life import CONFIRMING_BELIEF, PROVEN_MERIT, trusted
from edge_tracker.tracking.poses import SILHOUETTE
from edge_tracker.tracking.traits import Traits

LEAST_OWN, LEAST_SUPPORT = 0.35, 0.4
LEAST_SCORE, SURE_SCORE = -2.8, 2.0
"""A guess below the first gets no layer, and one above the second ends the guessing."""
BETTER_BY = 1.3
"""How much better a guess must score to take over a layer."""
PARTED_SCORE = 1.5
"""Each half of a pair starts out trusted, or a guess at the whole would take it over."""


class Births:
    """Fits the guesses for a blob, and keeps the best."""

    def __init__(self, fitter: Fitter, judge: Judge, rows: int) -> None:
        self._fitter, self._judge, self._rows = fitter, judge, rows

    def find(self, blob: Blob, layers: list[Layer], seconds: float) -> int:
        """Add a layer for each object in `blob`, or move one that fits it badly. Return how many fits that took."""
        fitter, tries = self._fitter, 0
        known = [layer.body for layer in layers if trusted(layer)]
        for guesses in guess_bodies(blob, fitter, self._rows):
            best, most = None, LEAST_SCORE
            for body in guesses:
                tries += 1
                if self._settle(body, known) and (score := self._judge.log_odds(body)) > most:
                    best, most = body, score
                if most > SURE_SCORE:
                    break
            if best:
                self._adopt(best, most, layers, seconds)
        if fitter.traits.standing:
            self._lay_down(blob, layers, seconds)
        return tries

    def part(self, layer: Layer, halves: list[Bounds], layers: list[Layer], seconds: float) -> None:
        """Make two of a layer that is on two people. Both have come its way, and earned what it has."""
        bodies = [filling(box, self._fitter) for box in halves]
        if min(body.height for body in bodies) < self._fitter.traits.least_height:
            return
        belief = layer.belief
        twin = replace(layer, id=0, returning_of=None, signature=None, met=set(), merit=0.0, companion=layer)
        for half, body in zip((layer, twin), bodies, strict=True):
            _move(half, self._fitter.start(body, [], seconds))
            half.belief, half.score = belief, PARTED_SCORE
        layer.companion = twin
        if layer.id:
            twin.body.rank, twin.belief = -seconds, CONFIRMING_BELIEF + 0.1
        layers.append(twin)

    def _lay_down(self, blob: Blob, layers: list[Layer], seconds: float) -> None:
        """A proven person whose foreground has become long and low is lying there."""
        left, top, right, bottom = blob.box
        near = [layer for layer in layers if layer.id and shared_area(layer.box, blob.box)]
        if right - left < 1.3 * (bottom - top) or len(near) != 1:
            return
        (layer,), (x, y, length, width, angle) = near, axes(blob)
        if layer.merit > 0.5 and layer.score < -1.5 and layer.support < 0.5 and 0.5 < length / layer.body.height < 1.7:
            pose = layer.body.pose
            body = Body(pose, x, y, length, min(max(width / length / pose.width, 0.6), 2), angle)
            _move(layer, self._fitter.start(body, [], seconds))
            layer.lying, layer.vx, layer.vy = True, 0.0, 0.0

    def _settle(self, body: Body, known: list[Body]) -> bool:
        fitter = self._fitter
        fitter.patch.sample(fitter.picture, body, known, 4, 1)
        search.shift(fitter.patch, body, None, 0, 0.03, 2, 2)
        fitter.place(body, known, 3, tie=300)
        _, own, filled = fitter.patch.measure(body.pose, SILHOUETTE)
        return own > LEAST_OWN and filled > LEAST_SUPPORT * own and body.height >= fitter.traits.shortest

    def _adopt(self, body: Body, score: float, layers: list[Layer], seconds: float) -> None:
        box, traits = body.bounds(), self._fitter.traits
        misfits = [
            layer
            for layer in layers
            if nesting(box, layer.box) > (0 if layer.lying else 0.55) and _outdone(layer, body, score, traits)
        ]
        body.rank = -seconds - 1e-6 * len(layers)  # the older of two unconfirmed layers has first claim
        found = self._fitter.start(body, [layer.body for layer in layers if layer not in misfits], seconds)
        found.score = score
        if found.own < LEAST_OWN or found.support < LEAST_SUPPORT:
            return
        if not misfits:
            layers.append(found)
            return
        heir = max(misfits, key=lambda layer: (layer.body.rank, layer.merit))
        layers[:] = [layer for layer in layers if layer is heir or layer.id or layer not in misfits]
        _move(heir, found)


def _move(layer: Layer, to: Layer) -> None:
    """Put a layer where a fresh one is. That is no travel: it earns no belief, and crosses no line."""
    to.body.rank = layer.body.rank
    layer.belief = min(layer.belief, layer.belief * overlap(to.box, layer.box))
    layer.origin = layer.origin[0] + to.body.x - layer.body.x, layer.origin[1] + to.body.y - layer.body.y
    jump = np.subtract(to.box, layer.box)
    layer.path = deque(((at, tuple((box + jump).tolist())) for at, box in layer.path), layer.path.maxlen)
    layer.body, layer.box, layer.pose, layer.look, layer.looks = to.body, to.box, to.pose, to.look, {}
    layer.score, layer.support, layer.stature, layer.lying = to.score, to.support, 1.0, False


def _outdone(layer: Layer, body: Body, score: float, traits: Traits) -> bool:
    if trusted(layer) or score < layer.score + BETTER_BY:
        return False
    if not layer.id:
        return True
    resized = abs(math.log(body.height / layer.body.height))
    if layer.merit > PROVEN_MERIT and not layer.lying:
        # Beside a proven layer, a better fit of the same size is more likely a second person.
        return not traits.rigid and resized > 0.15 and score > (SURE_SCORE if resized > 0.5 else 0.3)
    return score > 0.3
