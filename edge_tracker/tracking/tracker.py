"""The tracker: frames in, tracks out. It alone adds and removes layers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame, Plane, image_size, working_size
from edge_tracker.kernels import course
from edge_tracker.kernels.spans import Spans
from edge_tracker.tracking import existence
from edge_tracker.tracking.background.foreground import Foreground
from edge_tracker.tracking.detection.network import Network
from edge_tracker.tracking.detection.observer import Observer
from edge_tracker.tracking.identity import Identities
from edge_tracker.tracking.inspection import Inspection, inspect
from edge_tracker.tracking.layers import motion
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.tracking.report import report
from edge_tracker.tracking.saved_scene import SavedScene
from edge_tracker.tracking.track import Reason, Track, View

LONGEST_STEP_S = 1.5
"""Frames further apart than this have a gap between them, as after `interrupt`."""
STEP_LIMITS_S = 0.005, 0.5
"""Of the time by which layers are moved on."""
SLOWEST_STEP_S, SLOW_STEPS = 0.6, 4
"""Once longer steps outnumber the others by this many, people cross the picture unseen."""
QUESTION_EVERY_S = 0.11
"""A review puts one question to the network, or more if frames are several times further apart than this."""
HOME_AFTER_S = 60.0
"""A view that has lasted this long replaces the one that a moved camera is expected to come back to."""


class Tracker:
    """Follows people, or vehicles, through the frames of one camera.

    `shape` is "upright", "overhead", "vehicle" or the file of a trained model. With `moving_camera`, the background
    is registered to every frame. Bad input raises `InputError`. Use one tracker from one thread at a time.
    """

    def __init__(self, shape: str | Path | ShapeModel = "upright", *, moving_camera: bool = False) -> None:
        self.shape = shape if isinstance(shape, ShapeModel) else ShapeModel.load(shape)
        self._may_look_down, self._moving_camera = shape == "upright", moving_camera
        self._network = Network() if self.shape.people else None
        self._masks: list[NDArray[np.float64]] = []
        self._layers: list[Layer] = []
        self._identities = Identities()
        self._foreground = Foreground(moving_camera=moving_camera)
        self._observer = Observer(self.shape, self._network, self._foreground, (2, 2), [])
        self._saved: SavedScene | None = None
        self._home: SavedScene | None = None
        self._seconds = self._review_at = -math.inf
        self._size, self._slow_steps = (0, 0), 0
        self.ended: dict[int, Reason] = {}
        """Why each track ended, for those that did between the last two results."""

    def update(self, image: Plane | Frame, seconds: float | None = None) -> list[Track]:
        """Take the next picture, and return everyone believed to be in it.

        `image` is a BGR or grey array as OpenCV gives it, or a `Frame`, which brings its own time.
        `seconds` may count from any moment, but must never fall.
        """
        size, now = size_and_time(image, seconds)
        step = now - self._seconds
        if not math.isfinite(now) or step < 0:
            raise InputError(f"seconds must be finite and never fall, got {now} after {self._seconds}")
        self._seconds, self._size, working = now, size, working_size(*size)[::-1]
        self._slow_steps = (
            min(self._slow_steps + 1, 2 * SLOW_STEPS) if step > SLOWEST_STEP_S else max(self._slow_steps - 1, 0)
        )
        if step > LONGEST_STEP_S:
            self.interrupt()
        if working != self._observer.size:
            self._start_afresh(working, "interrupted")
        dt, read = min(max(step, STEP_LIMITS_S[0]), STEP_LIMITS_S[1]), partial(_read, image, now)
        reviewing = now >= self._review_at
        if reviewing or self._saved or not self._foreground.is_steady(now) or not self._glance(read, dt):
            self._step(self._foreground.steadied(read()), dt, reviewing=reviewing)
        self.ended, self._identities.ended = self._identities.ended, {}
        if self.view != "ok" or not self._layers:
            return []
        tracks = report(self._layers, self._observer.shadows, now, size)
        motion.note_paths(self._layers, now)
        return tracks

    def _glance(self, read: Callable[[Spans], Frame], dt: float) -> bool:
        """Follow the layers, and look at nothing else. Return whether that was enough."""
        if not (layers := self._layers):
            return True
        if seen := self._foreground.glance(read, [motion.reach(layer, dt) for layer in layers]):
            self._observer.follow(layers, seen[0], dt, seen[1])
        return bool(seen)

    def _step(self, frame: Frame, dt: float, *, reviewing: bool) -> None:
        foreground, layers = self._foreground, self._layers
        self._resume(frame, reviewing=reviewing)
        before, age = foreground.background, foreground.age
        foreground.compare(frame, map_needed=bool(layers), reviewing=reviewing)
        just_moved = self.view == "moved" and foreground.background is not before
        if before and just_moved and (not self._home or age > HOME_AFTER_S):
            self._home = self._observer.scene(before, layers)
        if self.view != "ok":
            self._wait(frame)
            return
        if foreground.in_doubt(frame.seconds):
            return
        if foreground.warp is not None:
            course.carry([*layers, *self._identities.hidden], foreground.warp)
        if layers:
            self._observer.follow(layers, frame, dt)
        if reviewing:
            self._review(frame, dt)
            foreground.learn(frame)
            self._review_at = frame.seconds + self._observer.respite(layers, frame.seconds)

    def _review(self, frame: Frame, dt: float) -> None:
        layers, observer, identities = self._layers, self._observer, self._identities
        identities.forget(frame.seconds)
        identities.note_meetings(layers)
        for layer, signature in observer.weigh(layers, frame):
            identities.recognise(layer, signature, layers)
        for _ in range(max(1, int(dt / QUESTION_EVERY_S))):
            layers += observer.ask(layers, frame)
        for layer in [layer for layer in layers if existence.has_ended(layer)]:
            layers.remove(layer)
            if layer.id:
                identities.retire(layer, observer.picture)
        self._name_newcomers()
        for layer in observer.explain(layers, frame):
            layers.append(layer)  # at once, so that the next guess gives way to it
        if self._may_look_down and observer.viewpoint.is_mistaken:
            self._switch_to("overhead" if observer.kind == "upright" else "upright", frame)

    def _name_newcomers(self) -> None:
        layers, hidden, traits = self._layers, self._identities.hidden, self._observer.fitter.traits
        hopeful = [layer for layer in layers if not layer.id and layer.belief.log_odds > existence.MENDS]
        confirmed = [layer for layer in hopeful if existence.is_confirmed(layer, traits, network=self.shape.people)]
        if newcomers := hopeful if hidden else confirmed:
            bodies = [layer.body for layer in layers]
            signatures = {layer: self._observer.fitter.fitted_signature(layer, bodies) for layer in newcomers}
            for layer in confirmed:
                self._observer.retrace(layer)
            replaced = self._identities.assign(signatures, confirmed, layers)
            layers[:] = [layer for layer in layers if layer not in replaced]

    def _switch_to(self, shape: str, frame: Frame) -> None:
        self._observer = Observer(ShapeModel.load(shape), self._network, self._foreground, frame.y.shape, self._masks)
        self._observer.take_over(self._layers, frame)

    @property
    def view(self) -> View:
        """Anything but "ok" means that the count is unknown. `update` then returns no tracks."""
        view = self._foreground.view
        return "slow" if view == "ok" and self._slow_steps >= SLOW_STEPS else view

    @property
    def hidden_ids(self) -> frozenset[int]:
        """Ids missing from the last result that may come back. An id in neither has ended for good."""
        unseen = self._layers if self.view != "ok" else []
        return frozenset(layer.id for layer in [*self._identities.hidden, *unseen] if layer.id)

    def ignore(self, polygons: Iterable[Sequence[Sequence[float]]]) -> None:
        """Track nothing inside these polygons, whose points are shares of the width and height."""
        masks = [np.array(polygon, np.float64) for polygon in polygons]
        if not all(mask.shape[1:] == (2,) and len(mask) > 2 and ((mask >= 0) & (mask <= 1)).all() for mask in masks):
            raise InputError("a mask needs three or more points, each two numbers from 0 to 1")
        self._masks = masks
        self._observer.mask(masks)

    def relearn(self) -> None:
        """Forget the scene and end every track."""
        self._start_afresh(self._observer.size, "relearned")
        self._saved = None
        self._identities.forget_everyone()

    def interrupt(self) -> None:
        """The stream has a gap. Moving tracks end; still ones stay if the next pictures bear them out."""
        self._end([layer for layer in self._layers if not layer.id or layer.moving], "interrupted")
        for layer in self._layers:
            motion.halt(layer)

    def export_scene(self) -> dict[str, NDArray[Any]]:
        """What has been learned, for `numpy.savez`. It holds a picture of the scene, as empty as it has been seen."""
        background = self._foreground.background
        scene = self._observer.scene(background, self._layers) if background else self._saved
        return scene.to_arrays() if scene else {}

    def restore_scene(self, arrays: Mapping[str, NDArray[Any]], *, occupants: bool = False) -> None:
        """Resume from `export_scene`, if the next picture matches it. With `occupants`, those who sat still too."""
        scene = SavedScene.from_arrays(arrays)
        self.relearn()
        self._saved = scene if occupants else replace(scene, occupants=scene.occupants[:0])

    def inspect(self) -> Inspection:
        """The inner pictures after the last frame, for drawing."""
        shown = [layer for layer in self._layers if layer.id and self.view == "ok"]
        foreground = self._foreground.map if self._foreground.map.size else np.zeros((2, 2), np.uint8)
        return inspect(shown, foreground, self._observer.fitter, self._size)

    def _end(self, layers: list[Layer], reason: Reason) -> None:
        """End these, and all that are hidden."""
        for layer, own_reason in list(self._identities.hidden.items()):
            self._identities.end(layer, own_reason)
        for layer in list(layers):
            self._layers.remove(layer)
            self._identities.end(layer, reason)

    def _start_afresh(self, size: tuple[int, ...], reason: Reason) -> None:
        self._end(self._layers, reason)
        self._foreground, self._home = Foreground(moving_camera=self._moving_camera), None
        self._observer = Observer(self.shape, self._network, self._foreground, size, self._masks)
        self._review_at = -math.inf

    def _wait(self, frame: Frame) -> None:
        """The camera cannot be believed. If it is only blind, those who sit may still be there afterwards."""
        self.interrupt()
        self._identities.forget(frame.seconds)
        if self.view in ("moved", "unregistered"):
            self._end(self._layers, "interrupted")
            self._observer.fitter.perspective.forget()
        self._foreground.learn(frame)

    def _resume(self, frame: Frame, *, reviewing: bool) -> None:
        """Take up a saved scene, or the one from before the camera moved, if the frame bears it out."""
        if not (scene := self._saved or (self._home if reviewing else None)):
            return
        kinds = (self.shape.kind, "overhead") if self._may_look_down else (self.shape.kind,)
        fits = (
            scene.luma.shape[1:] == frame.y.shape
            and scene.kind in kinds
            and self._foreground.resume(scene.background, frame)
        )
        if fits is not None:  # or it is too dark to tell
            self._saved = None
        if not fits:
            return
        self._home = None
        self._end(self._layers, "interrupted")
        self._foreground.compare(frame)
        if scene.kind != self._observer.kind:
            self._switch_to(scene.kind, frame)
        self._layers += self._observer.restore(scene, frame)
        self._identities.assign({layer: layer.fit.look.signature() for layer in self._layers}, self._layers, [])


def _read(image: Plane | Frame, seconds: float, within: Spans | None = None) -> Frame:
    return image.at_working_size(seconds) if isinstance(image, Frame) else Frame.from_bgr(image, seconds, within)


def size_and_time(image: Plane | Frame, seconds: float | None) -> tuple[tuple[int, int], float]:
    if isinstance(image, Frame):
        return image.size, image.seconds if seconds is None else seconds
    if seconds is None:
        raise InputError("an image needs its time: call update(image, seconds)")
    return image_size(image), float(seconds)
