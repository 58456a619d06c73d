"""The engine: the layers of one scene, advanced a frame at a time."""

from __future__ import annotations

import math

from edge_tracker.frame import Frame
from edge_tracker.kernels.patch import Picture
from edge_tracker.tracking import life
from edge_tracker.tracking.births import Births
from edge_tracker.tracking.blobs import find_blobs
from edge_tracker.tracking.boxes import area, shared_area
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.foreground import Foreground
from edge_tracker.tracking.identity import Register
from edge_tracker.tracking.judge import Judge
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.poses import RING
from edge_tracker.tracking.shapes import ShapeModel

REVIEW_EVERY_S = 0.09
RELAXED_S = 0.25
MOST_TRIES = 24
GHOST = 0.4
MEASURE_SCORE = 0.5
HOLD = 0.2
RETURN = 0.1


class Stage:
    """For frames of one working size."""

    def __init__(self, model: ShapeModel, rows: int, columns: int, register: Register) -> None:
        self.layers: list[Layer] = []
        self.foreground, self.picture, self.perspective = Foreground(), Picture(rows, columns), Perspective(rows)
        self.fitter = Fitter(model, self.picture, self.perspective)
        self.seen = None
        self._judge = Judge(self.fitter)
        self._births = Births(self.fitter, self._judge, rows)
        self._register, self._whole = register, (0, 0, columns, rows)
        self._reviewed_at = -math.inf

    def step(self, frame: Frame, dt: float) -> None:
        foreground = self.foreground
        foreground.compare(frame)
        if foreground.view != "ok":
            if foreground.view == "moved":
                self.layers.clear()
            foreground.learn(frame)
            return
        if self.layers:
            self.picture.load(foreground.map, frame.y, frame.u, frame.v)
            self.fitter.follow(self.layers, frame.seconds, dt)
        # Layers move every frame. Deciding which exist costs more, and needs no more than ten looks a second.
        if frame.seconds - self._reviewed_at >= REVIEW_EVERY_S:
            self._reviewed_at = frame.seconds
            self._register.forget(frame.seconds)
            self._review(frame)
            self._discover(frame)
            foreground.learn(frame)
        for layer in self.layers:
            if not layer.id:
                layer.path.append((frame.seconds, layer.box))

    def _review(self, frame: Frame) -> None:
        for layer in list(self.layers):
            at_ease = layer.merit > 1 and layer.support > 0.5 and not layer.doubt
            if at_ease and frame.seconds - layer.weighed_at < RELAXED_S and layer.in_view > 0.5:
                continue
            if layer.in_view < 0.15 or not self._lives(layer, frame):
                self.layers.remove(layer)
                if layer.id:
                    inside = shared_area(layer.box, self._whole) > 0.75 * area(layer.box)
                    self._register.retire(layer, may_return=inside)

    def _lives(self, layer: Layer, frame: Frame) -> bool:
        traits, score = self.fitter.traits, self._judge.log_odds(layer.body)
        outline = self.foreground.background.outline(frame, self.foreground.map, layer.box)
        dt = life.weigh(layer, score, outline, frame.seconds)
        if layer.id:
            if layer.own > 0.9 and layer.score > MEASURE_SCORE and layer.distance_from(layer.measured_at) > 0.15:
                self._measure(layer)
            return life.endure(layer, score, outline, self.layers, traits, dt)
        alive = life.audition(layer, score, outline, self.foreground.upset, self.layers, traits, dt)
        if alive and layer.belief > RETURN:
            old = self._register.continued_by(layer)
            if old or life.earned(layer):
                self._register.confirm(layer, old)
        return alive

    def _measure(self, layer: Layer) -> None:
        """Learn from a layer that stands clear. Its height is fitted afresh, or the perspective would teach itself."""
        layer.measured_at, layer.signature = (layer.body.x, layer.body.y), layer.look.signature()
        if self.fitter.traits.rigid:
            return
        body = layer.body.copy()
        self.fitter.place(body, [other.body for other in self.layers if other is not layer], 5)
        if self.fitter.patch.measure(body.pose, RING)[0] > 0.9:
            self.perspective.add(body, layer.id)
            stature = body.height / self.perspective.expect(body)[0]
            layer.stature += 0.2 * (min(max(stature, 0.6), 1.3) - layer.stature)

    def _discover(self, frame: Frame) -> None:
        foreground, cover = self.foreground, self.foreground.cover
        cover[:] = 0
        for layer in self.layers:
            if life.trusted(layer):
                layer.body.paint(cover)
        blobs = find_blobs(foreground.map, cover, self.seen, self.fitter.traits.shortest)
        if blobs and not self.layers:
            self.picture.load(foreground.map, frame.y, frame.u, frame.v)
        tries = 0
        for blob in blobs[:MOST_TRIES]:
            outline = foreground.background.outline(frame, foreground.map, blob.box)
            if (outline.present < GHOST or outline.see_through > life.SHEER + 0.15) and outline.restless < 0.5:
                foreground.background.hasten(blob.box)
            elif outline.restless > 0.1 and tries < MOST_TRIES and outline.clutter < 25 and foreground.upset < 0.5:
                if outline.present > 0.55 and outline.restless > HOLD:
                    foreground.background.hold(blob.box)
                tries += self._births.find(blob, self.layers, frame.seconds)
        for layer in self.layers:
            if not life.trusted(layer) and (layer.id or layer.belief > 0):
                layer.body.paint(cover)
