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
from edge_tracker.tracking.identity import Register
from edge_tracker.tracking.inspection import Inspection, inspect
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.report import report
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.stage import Stage
from edge_tracker.tracking.track import Track, View


class Tracker:
    def __init__(self, shape: str | Path | ShapeModel = "upright", *, moving_camera: bool = False) -> None:
        self.shape = shape if isinstance(shape, ShapeModel) else ShapeModel.load(shape)
        self._masks: list[NDArray[np.float64]] = []
        self._register = Register()
        self._stage: Stage | None = None
        self._seconds = -math.inf

    @property
    def _layers(self): return self._stage.layers
    @property
    def _foreground(self): return self._stage.foreground

    @property
    def view(self) -> View:
        return self._stage.foreground.view if self._stage else "ok"

    @property
    def hidden_ids(self) -> frozenset[int]:
        unseen = self._stage.layers if self._stage and self.view != "ok" else []
        return frozenset(layer.id for layer in self._register.hidden + unseen if layer.id)

    def relearn(self) -> None:
        self._stage = None
        self._register.clear()

    def interrupt(self) -> None:
        if self._stage:
            self._stage.layers[:] = [layer for layer in self._stage.layers if layer.pace < 0.1]
        self._register.hidden.clear()

    def ignore(self, polygons: Iterable[Sequence[Sequence[float]]]) -> None:
        self._masks = [np.array(polygon, float) for polygon in polygons]
        self._shape = None

    def export_scene(self) -> dict[str, NDArray[Any]]:
        return {}

    def restore_scene(self, arrays: Mapping[str, NDArray[Any]], *, occupants: bool) -> None:
        pass

    def inspect(self) -> Inspection:
        return inspect(self._foreground.map, [x for x in self._layers if x.id], None)

    def update(self, image: Plane | Frame, seconds: float | None = None) -> list[Track]:
        frame = image.at_working_size() if isinstance(image, Frame) else Frame.from_bgr(image, seconds)
        if frame.seconds < self._seconds:
            raise InputError("seconds must not fall")
        dt, self._seconds = min(max(frame.seconds - self._seconds, 0.005), 0.5), frame.seconds
        if not self._stage or self._stage.foreground.map.shape != frame.y.shape:
            self._stage, self._shape = Stage(self.shape, *frame.y.shape, self._register), None
        if self._shape is None:
            self._shape = frame.u.shape
            seen = np.full_like(frame.u, 255) if self._masks else None
            for mask in self._masks:
                cv2.fillPoly(seen, [(mask * seen.shape[::-1]).astype(np.int32)], (0,))
            self._stage.seen = self._stage.picture.seen = seen
        self._stage.step(frame, dt)
        return report(self._stage.layers, frame) if self.view == "ok" else []
