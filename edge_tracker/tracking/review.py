"""Deciding which layers exist."""

from __future__ import annotations

import numpy as np

from edge_tracker.frame import Frame
from edge_tracker.tracking import life
from edge_tracker.tracking.births import Births
from edge_tracker.tracking.blobs import find_blobs
from edge_tracker.tracking.boxes import Bounds, area, shared_area
from edge_tracker.tracking.evidence import Findings
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.foreground import Foreground
from edge_tracker.tracking.identity import Register, left_behind
from edge_tracker.tracking.judge import Judge
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.pairs import Pairs
from edge_tracker.tracking.poses import RING

AT_EASE_FOR_S = 0.4
"""A proven layer with good support is weighed only this often."""
LEAST_IN_VIEW = 0.15
CONTINUING_BELIEF = 0.1
"""Enough for a layer that continues a hidden track."""
MOST_BLOBS = MOST_GUESSES = 24
"""In one review, which bounds its cost in wind."""
GALE = 0.5
"""With this much of the view unexplained, nobody new is looked for."""


class Review:
    """Ends, confirms and starts the entries of `layers`, and marks where the background must not learn."""

    def __init__(
        self, layers: list[Layer], fitter: Fitter, foreground: Foreground, register: Register, picture: Bounds
    ) -> None:
        self._layers, self._fitter, self._foreground = layers, fitter, foreground
        self._register, self._picture = register, picture
        self._judge = Judge(fitter)
        self._births = Births(fitter, self._judge, int(picture[3]))
        self._pairs = None if fitter.traits.standing or fitter.traits.rigid else Pairs()

    def weigh_layers(self, frame: Frame) -> None:
        layers = self._layers
        for layer in list(layers):
            if layer.id and layer.own < 0.7 * layer.in_view:
                layer.met.update(other.id for other in layers if shared_area(layer.box, other.box))
            if (life.at_ease(layer) and frame.seconds - layer.weighed_at < AT_EASE_FOR_S) or layer not in layers:
                continue
            if layer.in_view < LEAST_IN_VIEW or not self._lives(layer, frame):
                layers.remove(layer)
                if layer.id:
                    inside = shared_area(layer.box, self._picture) > 0.75 * area(layer.box)
                    self._register.retire(layer, may_return=inside)

    def explain_the_rest(self, frame: Frame) -> None:
        """Each blob that no trusted layer covers is a ghost, clutter, or someone new."""
        layers, foreground, picture = self._layers, self._foreground, self._fitter.picture
        background, cover = foreground.background, foreground.cover
        assert background
        cover[:] = 0
        doubtful = [layer for layer in layers if not life.trusted(layer)]
        for layer in layers:
            if layer not in doubtful:
                layer.body.paint(cover)
        seen = None if picture.seen is None else np.asarray(picture.seen)
        blobs = find_blobs(foreground.map, cover, seen, self._fitter.traits)
        if blobs and not layers:
            picture.load(foreground.map, frame.y, frame.u, frame.v)
        guesses = 0
        for blob in blobs[:MOST_BLOBS]:
            outline = background.outline(frame, foreground.map, blob.box)
            if outline.restless < 0.5 and outline.is_nothing:
                background.hasten(blob.box)
            elif outline.is_lively and foreground.upset < GALE and guesses < MOST_GUESSES:
                if outline.is_a_mover:
                    background.hold(blob.box)
                guesses += self._births.find(blob, layers, frame.seconds)
        for layer in doubtful:
            if layer.id or layer.belief > 0:
                layer.body.paint(cover)

    def _lives(self, layer: Layer, frame: Frame) -> bool:
        foreground, traits = self._foreground, self._fitter.traits
        if self._pairs:
            self._part_if_two(layer, self._pairs, frame.seconds)
        score = self._judge.log_odds(layer.body, layer.companion.body if layer.companion else None)
        assert foreground.background
        outline = foreground.background.outline(frame, foreground.map, layer.box)
        dt = life.weigh(layer, score, outline, frame.seconds)
        layer.usual_size = not traits.rigid and self._fitter.perspective.bears_out(layer.body)
        found = Findings(score, outline, foreground.upset, bool(self._fitter.perspective.samples))
        if layer.id:
            self._measure(layer)
            return life.endure(layer, found, self._layers, traits, dt)
        alive = life.audition(layer, found, self._layers, traits, dt)
        if alive and layer.belief > CONTINUING_BELIEF:
            self._name(layer)
        return alive

    def _part_if_two(self, layer: Layer, pairs: Pairs, seconds: float) -> None:
        if layer.companion not in self._layers:
            layer.companion = None
        alone = layer.own > 0.9 and (layer.id or layer.belief > 0) and not layer.companion
        if alone and (halves := pairs.halves(layer, self._foreground.map)):
            self._births.part(layer, halves, self._layers, seconds)

    def _name(self, layer: Layer) -> None:
        """Give it the id of the track that it continues, or a new one if it has earned that."""
        earned = life.earned(layer)
        if not earned and not self._register.hidden:
            return
        signature = self._fitter.signature(layer.body, [other.body for other in self._layers])
        old = self._register.continued_by(layer, signature)
        if earned and not old and (old := left_behind(layer, signature, self._layers)):
            self._layers.remove(old)
        if earned or old:
            self._register.confirm(layer, old, signature)

    def _measure(self, layer: Layer) -> None:
        """Learn from a layer that stands clear. Its height is fitted afresh, or the perspective would teach itself."""
        fitter, perspective = self._fitter, self._fitter.perspective
        stride = 0.15 if layer.met or len(perspective.samples) < 40 else 0.5
        if layer.own < 0.9 or layer.score < 0.7 or layer.distance_from(layer.measured_at) < stride:
            return
        body, others = layer.body.copy(), [other.body for other in self._layers if other is not layer]
        layer.measured_at = body.x, body.y
        self._register.recognise(layer, fitter.signature(body, others), self._layers)
        fitter.refine(body, 5)
        if fitter.patch.measure(body.pose, RING)[0] > 0.9:
            perspective.add(body, layer.id)
            stature = body.height / perspective.expect(body)[0]
            layer.stature += 0.2 * (min(max(stature, 0.6), 1.3) - layer.stature)
