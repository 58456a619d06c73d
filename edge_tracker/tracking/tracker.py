"""The tracker: frames in, tracks out."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking.identity import Register
from edge_tracker.tracking.inspection import Inspection, inspect
from edge_tracker.tracking.report import report
from edge_tracker.tracking.scene import SavedScene
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.stage import Stage
from edge_tracker.tracking.track import Track, View

LONGEST_STEP_S = 1.5
"""Frames further apart than this have a gap between them, as after `interrupt`."""
STEP_LIMITS_S = 0.005, 0.5
"""Of the time by which layers are moved on."""


class Tracker:
    """Follows people, or vehicles, through the frames of one camera.

    `shape` is "upright", "overhead", "vehicle" or the file of a trained model. With `moving_camera`, the background
    is registered to every frame. Bad input raises `InputError`. Use one tracker from one thread at a time.
    """

    def __init__(self, shape: str | Path | ShapeModel = "upright", *, moving_camera: bool = False) -> None:
        self.shape = shape if isinstance(shape, ShapeModel) else ShapeModel.load(shape)
        self._moving_camera = moving_camera
        self._masks: list[NDArray[np.float64]] = []
        self._register = Register()
        self._stage: Stage | None = None
        self._saved: SavedScene | None = None
        self._seconds, self._size = -math.inf, (0, 0)

    def update(self, image: Plane | Frame, seconds: float | None = None) -> list[Track]:
        """Take the next picture, and return everyone believed to be in it.

        `image` is a BGR or grey array as OpenCV gives it, or a `Frame`, which brings its own time.
        `seconds` may count from any moment, but must never fall.
        """
        frame = _as_frame(image, seconds)
        step = frame.seconds - self._seconds
        if not math.isfinite(frame.seconds) or step < 0:
            raise InputError(f"seconds must be finite and never fall, got {frame.seconds} after {self._seconds}")
        self._seconds, self._size = frame.seconds, frame.size
        if step > LONGEST_STEP_S:
            self.interrupt()
        stage = self._stage_for(frame)
        stage.step(frame, min(max(step, STEP_LIMITS_S[0]), STEP_LIMITS_S[1]))
        return report(stage.layers, frame) if self.view == "ok" else []

    @property
    def view(self) -> View:
        """Anything but "ok" means that the count is unknown. `update` then returns no tracks."""
        return self._stage.foreground.view if self._stage else "ok"

    @property
    def hidden_ids(self) -> frozenset[int]:
        """Ids missing from the last result that may come back. An id in neither has ended for good."""
        unseen = self._stage.layers if self._stage and self.view != "ok" else []
        return frozenset(layer.id for layer in self._register.hidden + unseen if layer.id)

    def ignore(self, polygons: Iterable[Sequence[Sequence[float]]]) -> None:
        """Track nothing inside these polygons, whose points are shares of the width and height."""
        masks = [np.array(polygon, np.float64) for polygon in polygons]
        if not all(mask.shape[1:] == (2,) and len(mask) > 2 and ((mask >= 0) & (mask <= 1)).all() for mask in masks):
            raise InputError("a mask needs three or more points, each two numbers from 0 to 1")
        self._masks = masks
        if self._stage:
            self._stage.mask(masks)

    def relearn(self) -> None:
        """Forget the scene and end every track."""
        self._stage = self._saved = None
        self._register.clear()

    def interrupt(self) -> None:
        """The stream has a gap. Moving tracks end; still ones stay if the next pictures bear them out."""
        self._register.hidden.clear()
        if self._stage:
            self._stage.interrupt()

    def export_scene(self) -> dict[str, NDArray[Any]]:
        """What has been learned, for `numpy.savez`. It holds a picture of the empty scene, but nobody's appearance."""
        scene = (self._stage.save() if self._stage else None) or self._saved
        return scene.to_arrays() if scene else {}

    def restore_scene(self, arrays: Mapping[str, NDArray[Any]], *, occupants: bool = False) -> None:
        """Resume from `export_scene`, if the next picture matches it. With `occupants`, those who sat still too."""
        scene = SavedScene.from_arrays(arrays)
        self.relearn()
        self._saved = scene if occupants else replace(scene, occupants=scene.occupants[:0])

    def inspect(self) -> Inspection:
        """The inner pictures after the last frame, for drawing."""
        return inspect(self._stage, self._size)

    def _stage_for(self, frame: Frame) -> Stage:
        if not self._stage or self._stage.size != frame.y.shape:
            self._register.hidden.clear()
            self._stage = Stage(self.shape, frame.y.shape, self._register, moving_camera=self._moving_camera)
            self._stage.mask(self._masks)
        if self._saved and self._stage.restore(self._saved, frame):
            self._saved = None
        return self._stage


def _as_frame(image: Plane | Frame, seconds: float | None) -> Frame:
    if isinstance(image, Frame):
        return (image if seconds is None else replace(image, seconds=seconds)).at_working_size()
    if seconds is None:
        raise InputError("an image needs its time: call update(image, seconds)")
    return Frame.from_bgr(image, float(seconds))
