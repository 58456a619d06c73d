"""The engine: the layers of one scene, advanced a frame at a time."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Frame, Plane
from edge_tracker.kernels.patch import Body, Picture
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking import life
from edge_tracker.tracking.births import Births
from edge_tracker.tracking.blobs import find_blobs
from edge_tracker.tracking.boxes import area, shared_area
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.foreground import Foreground
from edge_tracker.tracking.identity import Register, left_behind
from edge_tracker.tracking.judge import Judge
from edge_tracker.tracking.layer import MOVING_PACE, Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.poses import RING
from edge_tracker.tracking.registration import carry
from edge_tracker.tracking.scene import SavedScene
from edge_tracker.tracking.shapes import ShapeModel

REVIEW_EVERY_S = 0.09
RELAXED_S = 0.4
APART = 0.5
MOST_TRIES = 24
GHOST = 0.4
MEASURE_SCORE = 0.5
HOLD = 0.2
RETURN = 0.1


class Stage:
    """For frames of one working size."""

    def __init__(self, model: ShapeModel, size: tuple[int, ...], register: Register, *, moving_camera: bool) -> None:
        self.size = rows, columns = size
        self.layers: list[Layer] = []
        self.foreground = Foreground(moving_camera=moving_camera)
        self.picture, self.perspective = Picture(rows, columns), Perspective(rows)
        self.fitter = Fitter(model, self.picture, self.perspective)
        self._seen: Plane | None = None
        self._judge = Judge(self.fitter)
        self._births = Births(self.fitter, self._judge, rows)
        self._kind, self._register, self._whole = model.kind, register, (0, 0, columns, rows)
        self._reviewed_at = -math.inf

    def step(self, frame: Frame, dt: float) -> None:
        foreground = self.foreground
        foreground.compare(frame)
        if foreground.view != "ok":
            self._wait(frame)
            return
        if foreground.warp is not None:
            carry(self.layers + self._register.hidden, foreground.warp)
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

    def mask(self, polygons: list[NDArray[np.float64]]) -> None:
        seen = np.full([side // 2 for side in self.size], 255, np.uint8)
        for polygon in polygons:
            cv2.fillPoly(seen, [np.rint(polygon * seen.shape[::-1] - 0.5).astype(np.int32)], (0,))
        self.picture.seen = self._seen = seen if polygons else None

    def interrupt(self) -> None:
        self.layers[:] = [layer for layer in self.layers if layer.id and layer.pace < MOVING_PACE]
        for layer in self.layers:
            layer.vx = layer.vy = 0.0
            layer.stirred_at = math.inf  # time spent blind is not time spent still

    def save(self) -> SavedScene | None:
        if not (background := self.foreground.background):
            return None
        still = [(layer.body, layer.merit) for layer in self.layers if layer.id and layer.pace < MOVING_PACE]
        occupants = [(body.x, body.y, body.height, body.stretch, body.angle, merit) for body, merit in still]
        heights = np.array(self.perspective.samples, np.float32).reshape(-1, 5)
        return SavedScene(self._kind, background.luma, background.chroma, heights, np.array(occupants, np.float32).reshape(-1, 6))

    def restore(self, scene: SavedScene, frame: Frame) -> bool:
        """Take up a saved scene if the frame bears it out. Return False while it is too dark to tell."""
        fits = scene.luma.shape[1:] == self.size and scene.kind == self._kind
        fits = fits and self.foreground.resume(scene.luma, scene.chroma, frame)
        if fits:
            self.perspective.restore(scene.heights)
            self.foreground.compare(frame)
            self.picture.load(self.foreground.map, frame.y, frame.u, frame.v)
            for *place, merit in scene.occupants.tolist():
                layer = self.fitter.start(Body(self.fitter.poses[0], *place), [], frame.seconds)
                if layer.support > 0.4:
                    layer.merit = merit
                    self._register.confirm(layer, None)
                    self.layers.append(layer)
        return fits is not None

    def _wait(self, frame: Frame) -> None:
        """The camera cannot be believed. If it is only blind, those who sit may still be there afterwards."""
        self.interrupt()
        self._register.hidden.clear()
        if self.foreground.view in ("moved", "unregistered"):
            self.layers.clear()
            self.perspective.forget()
        self.foreground.learn(frame)

    def _review(self, frame: Frame) -> None:
        for layer in list(self.layers):
            if layer not in self.layers:
                continue
            if layer.id and layer.own < 0.7 * layer.in_view:
                layer.met.update(other.id for other in self.layers if other is not layer and shared_area(layer.box, other.box))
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
            if layer.own > 0.9 and layer.score > MEASURE_SCORE and layer.distance_from(layer.measured_at) > (0.15 if layer.met or len(self.perspective.samples) < 40 else APART):
                self._measure(layer)
            return life.endure(layer, score, outline, self.layers, traits, dt)
        alive = life.audition(layer, score, outline, self.foreground.upset, self.layers, traits, dt)
        if alive and layer.belief > RETURN:
            old = self._register.continued_by(layer)
            if old or life.earned(layer):
                if not old and (old := left_behind(layer, self.layers)):
                    self.layers.remove(old)
                self._register.confirm(layer, old)
        return alive

    def _measure(self, layer: Layer) -> None:
        """Learn from a layer that stands clear. Its height is fitted afresh, or the perspective would teach itself."""
        layer.measured_at = layer.body.x, layer.body.y
        body = layer.body.copy()
        self.fitter.place(body, [other.body for other in self.layers if other is not layer], 5)
        self._register.recognise(layer, Wsl(self.fitter.patch, body.pose).signature(), self.layers)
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
        blobs = find_blobs(foreground.map, cover, self._seen, self.fitter.traits.shortest)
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
