"""Moving each layer onto the new frame, against all the others."""

from __future__ import annotations

import math

import numpy as np

from edge_tracker.kernels import affine, search
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking import motion
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.poses import SILHOUETTE, prepare_poses
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.traits import TRAITS

SEARCH_EVERY_S = 0.09
"""Within a shorter time, nobody outruns the affine fit."""
LOOK_WEIGHT = 0.8
"""Of appearance against shape, in the search."""
ALPHAS = 3.0, 60.0
"""The limits of the same in the affine fit, where each cue is weighed by how well it has fitted lately."""
SURPRISE = 0.08
"""The cost of leaving the predicted course."""
HEIGHT_TIE, STRETCH_TIE, LEAN_TIE, SHEAR_TIE = 180.0, 100.0, 150.0, 1500.0
"""How firmly the warp holds to its prediction over a second, so that it changes as fast at any frame rate."""
HALF_LIFE_S = 0.5
"""Of the appearance."""
TRANSITION_WEIGHT = 0.002
RUNNERS_STRIDE = 0.6


class Fitter:
    """Generalised EM: ownership is worked out afresh before each search, warp and lesson in appearance."""

    def __init__(self, model: ShapeModel, picture: Picture, perspective: Perspective) -> None:
        self.poses, self.traits = prepare_poses(model), TRAITS[model.kind]
        self.picture, self.perspective, self.patch = picture, perspective, Patch()
        self._switch_costs = (-TRANSITION_WEIGHT * np.log(model.transitions + 0.01)).tolist()
        self._no_costs = [0.0] * len(self.poses)

    def follow(self, layers: list[Layer], seconds: float, dt: float) -> None:
        """Predict, search, then solve for the warp."""
        bodies = [layer.body for layer in layers]
        # Whoever was best seen goes first, so that the hidden ones are placed against what is known.
        order = sorted(layers, key=lambda layer: (-layer.body.rank, -layer.own))
        priors = [motion.predict(layer, self.traits, self.perspective, dt) for layer in order]
        again = []  # those who overlap get a second round, against where the others went
        for layer, prior in zip(order, priors, strict=True):
            if layer.on_course:
                layer.searched_at = seconds
            elif seconds - layer.searched_at >= SEARCH_EVERY_S:
                self._search(layer, bodies, seconds)
                if layer.id and layer.own < 0.85 * layer.in_view:
                    again.append((layer, prior))
                else:
                    layer.searched_at = seconds
        for layer, prior in again:
            layer.body.x, layer.body.y = prior.x, prior.y
            self._search(layer, bodies, seconds)
            layer.searched_at = seconds
        for layer, prior in zip(order, priors, strict=True):
            self._solve(layer, prior, bodies, seconds, dt)
            motion.correct(layer, prior, self.traits, seconds, dt)
            if layer.support > 0.25:
                layer.look.learn(self.patch, layer.body.pose, 1 - 0.5 ** (dt / HALF_LIFE_S))

    def place(self, body: Body, others: list[Body], steps: int, tie: float) -> None:
        """Fit a body with no past, on shape alone. `patch` then holds its cells."""
        self.patch.sample(self.picture, body, others)
        self.refine(body, steps, tie)

    def refine(self, body: Body, steps: int, tie: float = 30) -> None:
        """The same, when `patch` already holds them. `tie` is how firmly the body keeps its size."""
        body.pose = self.poses[search.best_pose(self.patch, self.poses, self._no_costs)]
        affine.fit(self.patch, self.picture, body, body.copy(), (100, 100, tie, tie / 2, 100, 3000), None, 0, steps)
        self._limit(body)

    def start(self, body: Body, others: list[Body], seconds: float) -> Layer:
        """A new layer, dressed in what lies under `body`."""
        self.patch.sample(self.picture, body, others)
        look, pose = Wsl(self.patch, body.pose), self.poses.index(body.pose)
        look.dress(body)
        layer = Layer(body, pose, look, seconds, body.bounds(), (body.x, body.y))
        layer.weighed_at = layer.seen_at = layer.stirred_at = seconds
        self._measure(layer)
        return layer

    def signature(self, body: Body, others: list[Body]) -> list[float]:
        """The colours under `body` in this frame alone. `patch` then holds its cells."""
        self.patch.sample(self.picture, body, others)
        return Wsl(self.patch, body.pose).signature()

    def _search(self, layer: Layer, bodies: list[Body], seconds: float) -> None:
        body = layer.body
        pose, (across, along) = body.pose, self.traits.agility
        unsure = min(seconds - layer.searched_at, 0.25) * (1 if layer.id else 2.5) + 0.3 * layer.hidden_for
        columns = (0.02 + across * unsure) / (pose.cell_width * body.stretch)
        rows = (0.012 + along * unsure) / pose.cell_height
        margins = 4 if columns < 1.6 else 8, min(8, 1 + int(3 * rows))
        x, y = body.x, body.y
        self.patch.sample(self.picture, body, bodies, *margins)
        fit, layer.likeness = search.shift(self.patch, body, layer.look, LOOK_WEIGHT, SURPRISE, columns, rows)
        if fit < 0.2 and seconds - layer.born < 0.45 and columns > 3:
            # At a low frame rate a runner can be out of reach before their speed is known.
            stride = RUNNERS_STRIDE * body.height
            for right, down in ((stride, 0), (-stride, 0)) if self.traits.standing else ((0, stride), (0, -stride)):
                aside = body.copy()
                aside.x, aside.y = x + right, y + down
                self.patch.sample(self.picture, aside, [other for other in bodies if other is not body], *margins)
                shape, look = search.shift(self.patch, aside, layer.look, LOOK_WEIGHT, 0, columns, rows)
                if shape + look > fit + layer.likeness + 0.1:
                    body.x, body.y, fit, layer.likeness = aside.x, aside.y, shape, look

    def _solve(self, layer: Layer, prior: Body, bodies: list[Body], seconds: float, dt: float) -> None:
        body, patch = layer.body, self.patch
        patch.sample(self.picture, body, bodies)
        if layer.id and layer.support < 0.3:
            self._measure(layer)
            if layer.support < 0.15 and layer.own > 0.3:  # it coasts, since a fit to nothing only shrinks
                body.x, body.y = prior.x, prior.y
                layer.box = body.bounds()
                return
        pose = search.best_pose(patch, self.poses, self._switch_costs[layer.pose])
        if pose != layer.pose:
            self._change_pose(layer, pose, seconds)
        alpha = min(max(layer.shape_error / (layer.look_error + 1e-5), ALPHAS[0]), ALPHAS[1])
        affine.fit(patch, self.picture, body, prior, self._ties(layer, seconds, dt), layer.look, alpha, 3)
        shape_error, look_error = affine.residuals(patch, body.pose, layer.look)
        layer.shape_error += 1.5 * dt * (shape_error - layer.shape_error)
        layer.look_error += 1.5 * dt * (look_error - layer.look_error)
        self._limit(body)
        layer.box = body.bounds()
        self._measure(layer)

    def _ties(self, layer: Layer, seconds: float, dt: float) -> tuple[float, float, float, float, float, float]:
        """How firmly each parameter of the warp holds to its prediction."""
        place = 10 + self.traits.inertia * min(1, (seconds - layer.born) / 0.7) ** 2  # a newborn's course is unknown
        firm = self.traits.firmness * (1 if layer.id else 0.2) / dt
        size = firm * (1 + 2 * max(layer.merit, 0)) if self.traits.rigid else firm
        return place, place, HEIGHT_TIE * size, STRETCH_TIE * size, LEAN_TIE * firm, SHEAR_TIE / dt

    def _measure(self, layer: Layer) -> None:
        layer.in_view, layer.own, filled = self.patch.measure(layer.body.pose, SILHOUETTE)
        layer.support = filled / (layer.own + 1e-3)

    def _limit(self, body: Body) -> None:
        narrowest, widest = self.traits.stretches
        if not narrowest < body.stretch < widest:
            body.stretch = min(max(body.stretch, narrowest), widest)
        if body.height < self.traits.least_height:
            body.height = self.traits.least_height

    def _change_pose(self, layer: Layer, pose: int, seconds: float) -> None:
        layer.looks[layer.pose] = layer.look, seconds
        look, worn = layer.looks.get(pose, (layer.look, -math.inf))
        if seconds - worn > 2 * HALF_LIFE_S:
            look = layer.look.copy()
        look.follow(layer.look)
        look.dress(layer.body)
        layer.look, layer.pose, layer.body.pose = look, pose, self.poses[pose]
