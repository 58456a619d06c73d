"""Bodies for the foreground that no layer explains."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from edge_tracker.frame import Frame
from edge_tracker.kernels.body import Body
from edge_tracker.tracking import existence
from edge_tracker.tracking.background.foreground import Foreground
from edge_tracker.tracking.boxes import Bounds, iou, nesting, shared_area
from edge_tracker.tracking.detection.blobs import Blob, find_blobs
from edge_tracker.tracking.detection.guesses import LYING, guess_bodies, under_detection
from edge_tracker.tracking.detection.silhouette import Silhouettes
from edge_tracker.tracking.layers import motion
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.poses import SILHOUETTE

LEAST_OWN, LEAST_SUPPORT = 0.35, 0.4
LEAST_SCORE, SURE_SCORE = -2.8, 2.0
"""A guess below the first gets no layer, and one above the second ends the guessing."""
BETTER_BY = 1.3
"""How much better a guess must score to take over a layer."""
MOST_BLOBS = MOST_GUESSES = 24
"""In one review, which bounds its cost in wind."""
MOST_UPSET = 0.5
"""With this much of the view unexplained, its shapes say nothing."""


class Proposals:
    def __init__(self, fitter: Fitter, silhouettes: Silhouettes, foreground: Foreground) -> None:
        self._fitter, self._silhouettes, self._foreground = fitter, silhouettes, foreground
        self._guesses = 0
        self.movers: list[Bounds] = []
        """The blobs of the last review that moved, largest first."""

    def explain(self, layers: list[Layer], frame: Frame) -> Iterator[Layer]:
        """Each blob is a ghost, clutter, someone new, or a better place for a layer. Yield the new layers."""
        foreground, picture = self._foreground, self._fitter.picture
        background, self._guesses, self.movers = foreground.background, 0, []
        assert background
        seen = None if picture.seen is None else np.asarray(picture.seen)
        blobs = find_blobs(foreground.map, foreground.cover, seen, self._fitter.traits)
        if blobs and not layers:
            picture.load(foreground.map, frame.y, frame.u, frame.v)
        for blob in blobs[:MOST_BLOBS]:
            outline = background.outline(frame, foreground.map, blob.box)
            if outline.restless < 0.5 and outline.is_nothing:
                background.hasten(blob.box)
            elif outline.is_lively and foreground.upset < MOST_UPSET and self._guesses < MOST_GUESSES:
                if outline.is_a_mover:
                    background.hold(blob.box)
                    self.movers.append(blob.box)
                self._lay_down(blob, layers)
                for body, score in self._best_guesses(blob, layers):
                    if layer := self._adopt(body, score, layers, frame.seconds):
                        yield layer

    def _best_guesses(self, blob: Blob, layers: list[Layer]) -> Iterator[tuple[Body, float]]:
        known = [layer.body for layer in layers if existence.explains_its_foreground(layer)]
        for rivals in guess_bodies(blob, self._fitter, len(self._foreground.map)):
            best, most = None, LEAST_SCORE
            for body in rivals:
                self._guesses += 1
                if self._settle(body, known) and (score := self._silhouettes.log_odds(body)) > most:
                    best, most = body, score
                if most > SURE_SCORE:
                    break
            if best:
                yield best, most

    def _lay_down(self, blob: Blob, layers: list[Layer]) -> None:
        """A track whose foreground has become long and low is lying there. The network often misses that."""
        left, top, right, bottom = blob.box
        near = [layer for layer in layers if layer.id and shared_area(layer.box, blob.box)]
        if not self._fitter.traits.standing or right - left < LYING * (bottom - top) or len(near) != 1:
            return
        (layer,), body = near, under_detection(blob.box, self._fitter)
        misfit = layer.belief.silhouette < -1.5 and layer.fit.support < 0.5 and not layer.belief.in_background
        if misfit and 0.5 < body.height / layer.body.height < 2:
            self._fitter.move(layer, body, [])
            motion.adopt_build(layer, self._fitter.perspective)
            motion.halt(layer)

    def _settle(self, body: Body, known: list[Body]) -> bool:
        fitter = self._fitter
        fitter.settle(body, known)
        _, own, filled = fitter.patch.measure(body.pose, SILHOUETTE)
        return own > LEAST_OWN and filled > LEAST_SUPPORT * own and body.height >= fitter.traits.shortest

    def _adopt(self, body: Body, score: float, layers: list[Layer], seconds: float) -> Layer | None:
        box = body.bounds()
        misfits = [layer for layer in layers if nesting(box, layer.box) > 0.55 and self._outdone(layer, body, score)]
        others = [layer.body for layer in layers if layer not in misfits]
        body.rank = -seconds - 1e-6 * len(layers)  # the older of two unconfirmed layers has first claim
        found = self._fitter.start(body, others, seconds)
        if found.fit.own < LEAST_OWN or found.fit.support < LEAST_SUPPORT:
            return None
        heir = max(misfits, key=lambda layer: (layer.body.rank, layer.belief.log_odds), default=found)
        existence.reshape(heir, score, kept=iou(box, heir.box))
        if heir is found:
            return found
        self._fitter.move(heir, body, others)
        motion.forget_build(heir)
        return None

    def _outdone(self, layer: Layer, body: Body, score: float) -> bool:
        if existence.explains_its_foreground(layer) or score < layer.belief.silhouette + BETTER_BY:
            return False
        if not layer.id:
            return True
        resized = abs(math.log(body.height / layer.body.height))
        if layer.belief.log_odds > existence.SURE:
            # Beside a sure layer, a better fit of the same size is more likely a second person.
            return resized > 0.15 and score > (SURE_SCORE if resized > 0.5 or self._fitter.traits.rigid else 0.3)
        return score > 0.3
