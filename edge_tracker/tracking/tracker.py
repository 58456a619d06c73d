"""The tracker: frames in, tracks out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame, Plane
from edge_tracker.kernels.patch import Picture
from edge_tracker.tracking import blobs, births, life
from edge_tracker.tracking.poses import RING
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.foreground import Foreground
from edge_tracker.tracking.inspection import Inspection, inspect
from edge_tracker.tracking.layer import Bounds, Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.track import Box, Sighting, Track, View


GHOST = 0.4


class Tracker:
    def __init__(self, shape: str | Path | ShapeModel = "upright", *, moving_camera: bool = False) -> None:
        self.shape = shape if isinstance(shape, ShapeModel) else ShapeModel.load(shape)
        self._masks: list[NDArray[np.float64]] = []
        self._last_id = 0
        self._seconds = -math.inf
        self.relearn()

    @property
    def view(self) -> View:
        return self._foreground.view

    @property
    def hidden_ids(self) -> frozenset[int]:
        return frozenset(layer.id for layer in self._lost + self._layers if layer.id) - self._shown

    def relearn(self) -> None:
        self._foreground = Foreground()
        self._layers: list[Layer] = []
        self._lost: list[Layer] = []
        self._seen: Plane = np.zeros((0, 0), np.uint8)
        self._shown: set[int] = set()

    def interrupt(self) -> None:
        self._layers = [layer for layer in self._layers if math.hypot(layer.vx, layer.vy) < 0.1 * layer.body.height]
        self._lost = []

    def ignore(self, polygons: Iterable[Sequence[Sequence[float]]]) -> None:
        self._masks = [np.array(polygon, float) for polygon in polygons]
        self._draw_masks()

    def _draw_masks(self) -> None:
        self._seen[:] = 255
        for mask in self._masks if self._seen.size else ():
            cv2.fillPoly(self._seen, [(mask * self._seen.shape[::-1]).astype(np.int32)], (0,))

    def export_scene(self) -> dict[str, NDArray[Any]]:
        return {}

    def restore_scene(self, arrays: Mapping[str, NDArray[Any]], *, occupants: bool) -> None:
        pass

    def inspect(self) -> Inspection:
        return inspect(self._foreground.map, [x for x in self._layers if x.id in self._shown], self._perspective)

    def update(self, image: Plane | Frame, seconds: float | None = None) -> list[Track]:
        frame = image.at_working_size() if isinstance(image, Frame) else Frame.from_bgr(image, seconds)
        seconds = frame.seconds
        if seconds < self._seconds:
            raise InputError("seconds must not fall")
        dt, self._seconds = min(max(seconds - self._seconds, 0.005), 0.5), seconds
        if self._seen.shape != frame.u.shape:
            self._seen = np.zeros_like(frame.u)
            self._draw_masks()
            self._layers, self._lost = [], []
            self._picture, self._perspective = Picture(self._seen), Perspective(len(frame.y))
            self._fitter = Fitter(self.shape, self._picture, self._perspective)
        fg, fitter, layers = self._foreground, self._fitter, self._layers
        fg.compare(frame)
        if fg.view != "ok":
            if fg.view == "moved":
                self._layers = []
            fg.learn(frame)
            self._shown = set()
            return []
        self._picture.load(fg.map, frame.y, frame.u, frame.v)
        fitter.fit(layers, seconds, dt)
        if fg.due(seconds):
            self._review(frame)
        layers = self._layers
        for layer in layers:
            if not layer.id:
                layer.path.append((seconds, layer.bounds))
        across, down = frame.size[0] / frame.y.shape[1], frame.size[1] / frame.y.shape[0]

        def box(b: Bounds) -> Box:
            return Box(b[0] * across, b[1] * down, (b[2] - b[0]) * across, (b[3] - b[1]) * down)

        tracks = []
        for layer in layers:
            if layer.id:
                earlier = tuple(Sighting(t, box(b)) for t, b in layer.path if t < seconds)
                layer.path.clear()
                tracks.append(Track(layer.id, box(layer.bounds), (layer.vx * across, layer.vy * down), min(1, layer.support), "moving", 0.0, None, earlier))
        self._shown = {track.id for track in tracks}
        return tracks

    def _review(self, frame):
        fg, fitter, seconds = self._foreground, self._fitter, frame.seconds
        dt = min(seconds - fg._learned_at, 0.3)
        kept = []
        for layer in self._layers:
            outline = fg.background.outline(frame, fg.map, *layer.bounds)
            if life.weigh(layer, births.judge(fitter, layer.body), outline, fg.upset, seconds, dt, self.shape.kind):
                kept.append(layer)
            elif layer.id and layer.in_view > 0.6:
                self._lost.append(layer)
        layers = self._layers = kept
        self._lost = [x for x in self._lost if seconds - x.seen_at < 4]
        for layer in layers:
            if not layer.id:
                if life.earned(layer):
                    self._name(layer, seconds)
            elif layer.own > 0.9 and layer.score > 0.5:
                last, body = layer.measured, layer.body
                if last is None or math.hypot(last.x - body.x, last.y - body.y) > 0.15 * body.height:
                    layer.measured = free = body.copy()
                    fitter.free_fit(free, [x.body for x in layers if x is not layer], 5)
                    if fitter.patch.measure(free.pose, RING)[0] > 0.9:
                        self._perspective.add(free.x, free.y + free.height / 2, free.height, free.stretch, layer.id)
                        expected = self._perspective.expect(free.x, free.y + free.height / 2)[0]
                        layer.stature += 0.2 * (min(max(free.height / expected, 0.6), 1.3) - layer.stature)
        fg.cover[:] = 0
        trusted = [layer.body for layer in layers if layer.trusted]
        for body in trusted:
            body.paint(fg.cover)
        tries = []
        for blob in blobs.find_blobs(fg.map, fg.cover, self._seen)[:8]:
            outline = fg.background.outline(frame, fg.map, blob.left, blob.top, blob.right, blob.bottom)
            if outline.present < GHOST and outline.restless < 0.5:
                fg.background.hasten(blob.left, blob.top, blob.right, blob.bottom)
            elif outline.restless > 0.1:
                tries += [(blob, head) for head in blobs.heads(blob)]
        for blob, head in tries[:12]:
            body, score = births.detect(fitter, blob, head, trusted, len(frame.y))
            if score > births.BIRTH_SCORE and (layer := births.adopt(fitter, layers, body, score, seconds)):
                layers.append(layer)
        for layer in layers:
            if not layer.trusted and (layer.id or layer.belief > 0):
                layer.body.paint(fg.cover)
        fg.learn(frame)

    def _name(self, layer: Layer, seconds: float) -> None:
        layer.body.rank = 1e18
        best, least = None, 1.0
        for old in self._lost:
            gap = max(0, layer.born - old.seen_at)
            distance = math.hypot(layer.origin.x - old.body.x, layer.origin.y - old.body.y) / old.body.height
            cost = distance / (0.5 + 0.6 * gap)
            if cost < least:
                best, least = old, cost
        if best:
            self._lost.remove(best)
            layer.id = best.id
            layer.path.clear()
        else:
            self._last_id += 1
            layer.id = self._last_id
