"""Finding objects in foreground that no trusted layer explains."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from edge_tracker.kernels import search
from edge_tracker.kernels.body import Body
from edge_tracker.tracking.blobs import Blob, axes, heads
from edge_tracker.tracking.boxes import nesting, overlap, shared_area
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.judge import Judge
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.life import trusted
from edge_tracker.tracking.poses import SILHOUETTE
from edge_tracker.tracking.traits import Traits

LEAST_OWN, LEAST_SUPPORT = 0.35, 0.4
LEAST_SCORE, SURE_SCORE = -2.8, 2.0
"""A guess below the first gets no layer, and one above the second ends the guessing."""
BETTER_BY = 1.3
"""How much better a guess must score to take over a layer."""


class Births:
    """Guesses bodies for a blob, fits them, and keeps the best."""

    def __init__(self, fitter: Fitter, judge: Judge, rows: int) -> None:
        self._fitter, self._judge, self._rows = fitter, judge, rows

    def find(self, blob: Blob, layers: list[Layer], seconds: float) -> int:
        """Add a layer for each object in `blob`, or move one that fits it badly. Return how many fits that took."""
        fitter, tries = self._fitter, 0
        known = [layer.body for layer in layers if trusted(layer)]
        for guesses in self._standing(blob) if fitter.traits.standing else self._from_above(blob):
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

    def _standing(self, blob: Blob) -> Iterator[list[Body]]:
        """For each head in the blob, bodies of a few heights that hang from it."""
        perspective, poses = self._fitter.perspective, self._fitter.poses
        pose = poses[len(poses) // 2]
        if blob.area < 0.03 * perspective.known_height(blob.box[0], blob.box[3]) ** 2:
            return
        for x, top, bottom in heads(blob):
            height, cut_top, cut_bottom = bottom - top, top <= 2, bottom >= self._rows - 2
            heights = [height, (2.1 if cut_top or cut_bottom else 0.72) * height, 1.4 * height, 0.53 * height]
            usual, spread = perspective.at(x, bottom)
            if spread < 0.3:
                for _ in range(0 if cut_top else 2):
                    usual = perspective.at(x, top + usual)[0]
                heights = [usual, height] if abs(math.log(height / usual)) > 0.1 else [usual]
            end, way = (bottom, -1) if cut_top and not cut_bottom else (top, 1)
            yield [
                Body(pose, x, end + way * tall / 2, tall, perspective.stretch)
                for tall in heights
                if tall >= self._fitter.traits.shortest
            ]

    def _from_above(self, blob: Blob) -> Iterator[list[Body]]:
        """A body on the whole blob, and some of the usual size on it."""
        fitter = self._fitter
        left, top, right, bottom = blob.box
        pose = fitter.poses[0]
        length: float
        width: float
        if fitter.traits.rigid:
            x, y, length, width, angle = axes(blob)
        else:
            x, y, length, width, angle = (left + right) / 2, (top + bottom) / 2, bottom - top, right - left, 0.0
            pose = min(fitter.poses, key=lambda pose: abs(pose.width * length - width))
        guesses = [Body(pose, x, y, length, min(width / length / pose.width, fitter.traits.stretches[1]), angle)]
        usual, spread = fitter.perspective.at(x, bottom)
        if fitter.traits.rigid:
            if spread < 0.4 and length < usual:
                guesses += [
                    Body(pose, x, y, usual, fitter.perspective.stretch, angle + turn) for turn in (0, math.pi / 2)
                ]
        elif spread < 0.3 and blob.area > 0.15 * usual * usual:
            head, crown, _ = next(iter(heads(blob)), (x, top, bottom))
            middle = bottom - usual / 2 if crown <= 2 else crown + usual / 2
            guesses.append(Body(fitter.poses[len(fitter.poses) // 2], head, middle, usual, fitter.perspective.stretch))
        yield [body for body in guesses if body.height >= fitter.traits.shortest]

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
    if layer.merit > 1 and not layer.lying:
        # Beside a proven layer, a better fit of the same size is more likely a second person.
        return not traits.rigid and resized > 0.15 and score > (SURE_SCORE if resized > 0.5 else 0.3)
    return score > 0.3
