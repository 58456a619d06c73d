"""The engine: the layers of one scene, advanced a frame at a time."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Frame
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.picture import Picture
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.foreground import Foreground
from edge_tracker.tracking.identity import Register
from edge_tracker.tracking.layer import MOVING_PACE, Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.registration import carry
from edge_tracker.tracking.review import Review
from edge_tracker.tracking.scene import SavedScene
from edge_tracker.tracking.shapes import ShapeModel

REVIEW_EVERY_S = 0.09


class Stage:
    """For frames of one working size."""

    def __init__(self, model: ShapeModel, size: tuple[int, ...], register: Register, *, moving_camera: bool) -> None:
        self.size = rows, columns = size
        self.layers: list[Layer] = []
        self.foreground = Foreground(moving_camera=moving_camera)
        self.picture, self.perspective = Picture(rows, columns), Perspective(rows)
        self.fitter = Fitter(model, self.picture, self.perspective)
        self._review = Review(self.layers, self.fitter, self.foreground, register, (0, 0, columns, rows))
        self._kind, self._register = model.kind, register
        self._reviewed_at = -math.inf

    def step(self, frame: Frame, dt: float) -> None:
        foreground = self.foreground
        # Layers move every frame. Deciding which exist costs more, and needs no more than ten looks a second.
        reviewing = frame.seconds - self._reviewed_at >= REVIEW_EVERY_S
        foreground.compare(frame, map_needed=reviewing or bool(self.layers))
        if foreground.view != "ok":
            self._wait(frame)
            return
        if foreground.warp is not None:
            carry(self.layers + self._register.hidden, foreground.warp)
        if self.layers:
            self.picture.load(foreground.map, frame.y, frame.u, frame.v)
            self.fitter.follow(self.layers, frame.seconds, dt)
        if reviewing:
            self._reviewed_at = frame.seconds
            self._register.forget(frame.seconds)
            self._review.weigh_layers(frame)
            self._review.explain_the_rest(frame)
            foreground.learn(frame)
        for layer in self.layers:
            if not layer.id:
                layer.path.append((frame.seconds, layer.box))

    def mask(self, polygons: list[NDArray[np.float64]]) -> None:
        seen = np.full([side // 2 for side in self.size], 255, np.uint8)
        for polygon in polygons:
            cv2.fillPoly(seen, [np.rint(polygon * seen.shape[::-1] - 0.5).astype(np.int32)], (0,))
        self.picture.seen = seen if polygons else None

    def interrupt(self) -> None:
        self.layers[:] = [layer for layer in self.layers if layer.id and layer.pace < MOVING_PACE]
        for layer in self.layers:
            layer.vx = layer.vy = 0.0
            layer.stirred_at = math.inf  # time spent blind is not time spent still

    def save(self) -> SavedScene | None:
        if not (background := self.foreground.background):
            return None
        still = [(layer.body, layer.merit) for layer in self.layers if layer.id and layer.pace < MOVING_PACE]
        rows = [(body.x, body.y, body.height, body.stretch, body.angle, merit) for body, merit in still]
        occupants = np.array(rows, np.float32).reshape(-1, 6)
        heights = np.array(self.perspective.samples, np.float32).reshape(-1, 5)
        return SavedScene(self._kind, background.luma, background.chroma, heights, occupants)

    def restore(self, scene: SavedScene, frame: Frame) -> bool:
        """Take up a saved scene if the frame bears it out. Return False while it is too dark to tell."""
        if scene.luma.shape[1:] != self.size or scene.kind != self._kind:
            return True
        fits = self.foreground.resume(scene.luma, scene.chroma, frame)
        if fits:
            self.perspective.restore(scene.heights)
            self.foreground.compare(frame)
            self.picture.load(self.foreground.map, frame.y, frame.u, frame.v)
            for *place, merit in scene.occupants.tolist():
                layer = self.fitter.start(Body(self.fitter.poses[0], *place), [], frame.seconds)
                if layer.support > 0.4:
                    layer.merit, layer.lying = merit, self.fitter.traits.standing and abs(layer.body.angle) > 0.8
                    self._register.confirm(layer, None, layer.look.signature())
                    self.layers.append(layer)
        return fits is not None

    def _wait(self, frame: Frame) -> None:
        """The camera cannot be believed. If it is only blind, those who sit may still be there afterwards."""
        self.interrupt()
        self._register.hidden.clear()
        self._register.forget(frame.seconds)
        if self.foreground.view in ("moved", "unregistered"):
            self.layers.clear()
            self.perspective.forget()
        self.foreground.learn(frame)
