"""Every way of looking at the layers of one view, with one shape model. It keeps no layers of its own."""

from __future__ import annotations

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Frame
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.picture import Picture
from edge_tracker.kernels.spans import Spans
from edge_tracker.tracking import existence
from edge_tracker.tracking.background.foreground import MOST_VARIANCE, Foreground
from edge_tracker.tracking.background.model import MEAN, Background
from edge_tracker.tracking.detection.attention import Attention
from edge_tracker.tracking.detection.guesses import is_standing, under_detection
from edge_tracker.tracking.detection.network import Detection, Network
from edge_tracker.tracking.detection.proposals import LEAST_SUPPORT, Proposals
from edge_tracker.tracking.detection.recognition import SURE_LOGIT, Recognition
from edge_tracker.tracking.detection.silhouette import Silhouettes
from edge_tracker.tracking.detection.viewpoint import Viewpoint
from edge_tracker.tracking.layers import motion
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.layer import Layer, Signature
from edge_tracker.tracking.layers.perspective import Perspective
from edge_tracker.tracking.layers.shadows import Shadows
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.tracking.saved_scene import SavedScene

REVIEW_EVERY_S, CALM_REVIEW_EVERY_S = {"upright": 0.09, "overhead": 0.09, "vehicle": 0.15}, 0.27
"""Layers move in every frame. Deciding which exist costs more, and need not be done as often."""
RESTING_S, RELIGHTING_S = 3.0, 1.0
WALKED = 0.08
"""Of the picture's height. Whatever has come less far may be a face at a window."""
MOVING = 0.3
"""The share of a walker's box that stirs."""
GROUND_VARIANCE = {"overhead": 30.0, "vehicle": 60.0}
"""A floor or a road does not sway as leaves do. Any more variance than this is from the traffic over it."""


class Observer:
    def __init__(
        self,
        model: ShapeModel,
        network: Network | None,
        foreground: Foreground,
        size: tuple[int, ...],
        masks: list[NDArray[np.float64]],
    ) -> None:
        self.size = rows, columns = size
        self.kind, self.picture, self._foreground = model.kind, (0, 0, columns, rows), foreground
        self.fitter = Fitter(model, Picture(rows, columns), Perspective(rows, level=model.kind == "overhead"))
        self._silhouettes = Silhouettes(self.fitter)
        self._proposals = Proposals(self.fitter, self._silhouettes, foreground)
        self.viewpoint = Viewpoint(rows, from_above=model.kind == "overhead")
        self.shadows = Shadows() if self.fitter.traits.rigid else None
        self._network, self._attention = network, Attention(self.fitter, rows, columns)
        self._relit_at, self._teaches = -math.inf, self.fitter.traits.standing or not network
        foreground.most_variance = GROUND_VARIANCE.get(model.kind, MOST_VARIANCE)
        self.mask(masks)

    def mask(self, polygons: list[NDArray[np.float64]]) -> None:
        seen = np.full([side // 2 for side in self.size], 255, np.uint8)
        for polygon in polygons:
            cv2.fillPoly(seen, [np.rint(polygon * seen.shape[::-1] - 0.5).astype(np.int32)], (0,))
        self.fitter.picture.seen = seen if polygons else None

    def follow(self, layers: list[Layer], frame: Frame, dt: float, within: Spans | None = None) -> None:
        self._load(frame, within)
        self.fitter.follow(layers, frame.seconds, dt)

    def weigh(self, layers: list[Layer], frame: Frame) -> Iterator[tuple[Layer, Signature]]:
        """Add each layer's foreground to its log odds. Yield the colours of those that stand clear somewhere new."""
        foreground, fitter, background = self._foreground, self.fitter, self._foreground.background
        assert background
        stirring = self._attention.watch(layers, frame) if self._network else None
        for layer in layers:
            if not existence.needs_weighing(layer, frame.seconds) or not existence.is_in_view(layer):
                continue
            outline, presumed = background.outline(frame, foreground.map, layer.box), foreground.presumed(layer)
            stirs = outline.restless > 0.15 if stirring is None else layer in stirring
            silhouette, stature = self._silhouettes.log_odds(layer.body), fitter.perspective.stature(layer.body)
            cues = existence.Cues(silhouette, outline, presumed, foreground.upset, stirs, stature)
            existence.weigh(layer, cues, layers, fitter.traits, frame.seconds, network=stirring is not None)
            if frame.seconds - layer.belief.stirred_at > RESTING_S:
                existence.rest(layer)
            stride = 0.15 if layer.identity.met or len(fitter.perspective.samples) < 40 else 0.5
            clear = layer.id and layer.fit.own > 0.9 and layer.belief.silhouette > 0.7 and presumed < 0.3
            clear = clear and (fitter.traits.standing or fitter.traits.rigid or layer.travel > 1)
            if clear and layer.distance_from(layer.motion.measured_at) >= stride:
                if fitter.traits.standing:
                    self.viewpoint.vote_by_silhouette(layer)
                if self.shadows:
                    self.shadows.note(layer.box, frame.y, background.luma[MEAN], foreground.map)
                yield layer, fitter.measure(layer, [other.body for other in layers], teaches=self._teaches)

    def ask(self, layers: list[Layer], frame: Frame) -> list[Layer]:
        """Put a question to the network if one is due, and return the layers that it finds."""
        if not self._network:
            return []
        if self._foreground.relit_at > self._relit_at:
            self._relit_at = self._foreground.relit_at + RELIGHTING_S
            self._attention.start()
            for layer in layers:
                existence.rest(layer)
        if not (window := self._attention.choose(layers, self._proposals.movers)):
            return []
        if not layers:
            self._load(frame)
        recognition = Recognition(self._network, self._attention, self.fitter, self._foreground, window, frame)
        born = recognition.apply(layers)
        for layer, found in recognition.whole_matches():
            if self._shows_the_usual_size(layer, found):
                self.fitter.perspective.add(under_detection(found.box, self.fitter), layer.id or -round(layer.born))
        moving = [one for one in recognition.found if self._attention.spots.activity(one.box, frame.seconds) > MOVING]
        self.viewpoint.vote_by_network(moving, frame.seconds)
        return born

    def explain(self, layers: list[Layer], frame: Frame) -> Iterator[Layer]:
        """Yield layers for the foreground that is left, and mark where the background must not learn."""
        cover, doubtful = self._foreground.cover, []
        cover[:] = 0
        for layer in layers:
            if existence.explains_its_foreground(layer):
                layer.body.paint(cover)
            else:
                doubtful.append(layer)
        if background := self._foreground.background:
            background.reveal([layer.body for layer in layers if layer.belief.in_background], frame)
        yield from self._proposals.explain(layers, frame)
        for layer in doubtful:
            if layer.id or layer.belief.log_odds > 0:
                layer.body.paint(cover)

    def respite(self, layers: list[Layer], seconds: float) -> float:
        """How long the next review can wait."""
        traits = self.fitter.traits
        hurried = not traits.standing and (self._proposals.movers or any(layer.moving for layer in layers))
        calm = self._foreground.is_steady(seconds) and not hurried and not any(map(existence.is_undecided, layers))
        return CALM_REVIEW_EVERY_S if calm else REVIEW_EVERY_S[traits.kind]

    def retrace(self, layer: Layer) -> None:
        if self.fitter.traits.standing:
            motion.steady_path(layer)
        elif self._network:
            motion.extend_path(layer, list(self._attention.spots.trail(layer)))

    def take_over(self, layers: list[Layer], frame: Frame) -> None:
        """Give the layers of another shape model this one's poses."""
        self._load(frame)
        for layer in layers:
            self.fitter.move(layer, under_detection(layer.box, self.fitter), [])
            motion.adopt_build(layer, self.fitter.perspective)

    def scene(self, background: Background, layers: list[Layer]) -> SavedScene:
        return SavedScene.of(self.kind, background, self.fitter.perspective, layers)

    def restore(self, scene: SavedScene, frame: Frame) -> Iterator[Layer]:
        """Yield the scene's occupants who are still there."""
        self.fitter.perspective.forget()
        self.fitter.perspective.restore(scene.heights)
        self._load(frame)
        for *place, log_odds in scene.occupants.tolist():
            layer = self.fitter.start(Body(self.fitter.poses[0], *place), [], frame.seconds)
            if layer.fit.support > LEAST_SUPPORT:
                existence.inherit(layer, log_odds)
                existence.presume(layer)  # until it is next weighed, if the background does not show it
                motion.adopt_build(layer, self.fitter.perspective)
                layer.body.paint(self._foreground.cover)
                yield layer

    def _shows_the_usual_size(self, layer: Layer, found: Detection) -> bool:
        """Silhouettes alone cannot teach sizes in a group, nor from above, where a mere head has a good one."""
        if not self.fitter.traits.standing:
            return layer.travel * layer.body.height > WALKED * self.size[0]
        known = found.person > SURE_LOGIT and layer.belief.detections > 0
        return known and is_standing(found.box)

    def _load(self, frame: Frame, within: Spans | None = None) -> None:
        self.fitter.picture.load(self._foreground.map, frame.y, frame.u, frame.v, within)
