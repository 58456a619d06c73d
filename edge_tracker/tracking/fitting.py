"""Moving each layer onto the new frame, against all the others."""

from __future__ import annotations

import math

import numpy as np

from edge_tracker.kernels import affine, search
from edge_tracker.kernels.patch import Body, Patch, Picture
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.poses import SILHOUETTE, prepare_poses
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.traits import TRAITS

STUNE = dict(even=0.35, taken=0.3, cap=80)
SEARCH_EVERY_S = 0.09
LOOK_WEIGHT = 0.8
SURPRISE = 0.08
ALPHA = 20.0
SIGMA0 = 0.02
AGILE = 1.0
SHIFT_TIE = 2000.0
HEIGHT_TIE = 180.0
STRETCH_TIE = 100.0
LEAN_TIE = 150.0
STEER = 2.0
COURSE = 0.04
COURSE_STEP = 0.2
STEPS = 3
OA=0
OB=0
OC=0
OD=1/600
SOFT2 = 0.05
SOFT = 0.4
YOUNG = 0.2
PULL = 0.02
STRETCH_PULL = 4.0
LEAN_PULL = 0.5
VELOCITY_S = 0.45
HALF_LIFE_S = 0.5
TRANSITION = 0.002
HIDDEN_DRAG = 0.0


class Fitter:
    def __init__(self, model: ShapeModel, picture: Picture, perspective: Perspective) -> None:
        search.tune(STUNE)
        __import__('edge_tracker.kernels.patch').kernels.patch.tune(OA, OB, OC, OD)
        self.poses, self.traits = prepare_poses(model), TRAITS[model.kind]
        self.picture, self.perspective, self.patch = picture, perspective, Patch()
        self._switch_costs = (-TRANSITION * np.log(model.transitions + 0.01)).tolist()
        self._no_costs = [0.0] * len(self.poses)

    def follow(self, layers: list[Layer], seconds: float, dt: float) -> None:
        """Predict, search, then solve for the warp."""
        bodies = [layer.body for layer in layers]
        # Whoever was best seen goes first, so that the hidden ones are placed against what is known.
        order = sorted(layers, key=lambda layer: (-layer.body.rank, -layer.own))
        priors = [self._predict(layer, dt) for layer in order]
        again = []
        for layer, prior in zip(order, priors, strict=True):
            if layer.on_course and layer.pace * dt < COURSE_STEP:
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
            self._learn(layer, prior, seconds, dt)

    def place(self, body: Body, others: list[Body], steps: int, tie: float = 30) -> None:
        """Fit a body with no past, on shape alone. `patch` then holds its cells."""
        self.patch.sample(self.picture, body, others)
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

    def _predict(self, layer: Layer, dt: float) -> Body:
        body, perspective = layer.body, self.perspective
        body.x += layer.vx * dt
        body.y += layer.vy * dt
        body.shear *= math.exp(-3 * dt)
        if layer.lying:
            return body.copy()
        if self.traits.rigid:
            body.angle += layer.spin * dt
            if layer.pace > 0.3:  # it drives along its length
                body.angle += STEER * dt * math.remainder(math.atan2(-layer.vx, layer.vy) - body.angle, math.pi)
        else:
            body.angle *= math.exp(-LEAN_PULL * dt)
        expected, spread = perspective.expect(body)
        if spread < 0.5:
            body.height *= math.exp(perspective.growth * layer.vy * dt / body.height)
            error = math.log(expected * layer.stature / body.height)
            body.height *= math.exp(error * min(0.5, dt * PULL / (spread * spread + error * error / 4)))
        body.stretch *= (perspective.stretch / body.stretch) ** (STRETCH_PULL * dt)
        return body.copy()

    def _search(self, layer: Layer, bodies: list[Body], seconds: float) -> None:
        body = layer.body
        pose, (across, along) = body.pose, self.traits.agility
        unsure = AGILE * min(seconds - layer.searched_at, 0.25) * (1 if layer.id else 2.5) + 0.3 * layer.hidden_for
        columns = (SIGMA0 + across * unsure) / (pose.cell_width * body.stretch)
        rows = (0.6 * SIGMA0 + along * unsure) / pose.cell_height
        margins = 4 if columns < 1.6 else 8, min(8, 1 + int(3 * rows))
        x, y = body.x, body.y
        self.patch.sample(self.picture, body, bodies, *margins)
        fit, layer.likeness = search.shift(self.patch, body, layer.look, LOOK_WEIGHT, SURPRISE, columns, rows)
        if fit < 0.2 and seconds - layer.born < 0.45 and columns > 3:
            # At a low frame rate a runner can be out of reach before their speed is known.
            stride = 0.6 * body.height
            for right, down in ((stride, 0), (-stride, 0)) if self.traits.standing else ((0, stride), (0, -stride)):
                aside = body.copy()
                aside.x, aside.y, aside.rank = x + right, y + down, body.rank
                self.patch.sample(self.picture, aside, [other for other in bodies if other is not body], *margins)
                shape, look = search.shift(self.patch, aside, layer.look, LOOK_WEIGHT, 0, columns, rows)
                if shape + look > fit + layer.likeness + 0.1:
                    body.x, body.y, fit, layer.likeness = aside.x, aside.y, shape, look

    def _solve(self, layer: Layer, prior: Body, bodies: list[Body], seconds: float, dt: float) -> None:
        body, patch = layer.body, self.patch
        patch.sample(self.picture, body, bodies)
        pose = search.best_pose(patch, self.poses, self._switch_costs[layer.pose])
        if pose != layer.pose:
            self._change_pose(layer, pose, seconds)
        # A tie per second makes shape change as fast at any frame rate.
        firm = (1 if layer.id else YOUNG) * (1 if self.traits.standing else SOFT) / dt
        shift = SHIFT_TIE * min(1, (seconds - layer.born) / 0.7) ** 2 * (1 if self.traits.standing else SOFT2) + 10
        ties = shift, shift, HEIGHT_TIE * firm, STRETCH_TIE * firm, LEAN_TIE * firm, 1500 / dt
        affine.fit(patch, self.picture, body, prior, ties, layer.look, ALPHA, STEPS)
        self._limit(body)
        layer.box = body.bounds()
        self._measure(layer)

    def _learn(self, layer: Layer, prior: Body, seconds: float, dt: float) -> None:
        body = layer.body
        missed = layer.distance_from((prior.x, prior.y))
        layer.on_course = missed < COURSE and layer.own > 0.85 and layer.support > 0.55 and layer.merit > 0.3
        evidence = min(1, 2 * layer.own * layer.support + 0.1)
        gain = evidence * max(1 - math.exp(-dt / VELOCITY_S), dt / (seconds - layer.born + dt / 100)) / dt
        drag = 1 - HIDDEN_DRAG * dt * (1 - evidence)
        layer.vx = drag * layer.vx + gain * (body.x - prior.x)
        layer.vy = drag * layer.vy + gain * (body.y - prior.y)
        if self.traits.rigid:
            layer.spin += (body.angle - prior.angle - layer.spin * dt) / 0.5
        if layer.support > 0.25:
            layer.look.learn(self.patch, body.pose, 1 - 0.5 ** (dt / HALF_LIFE_S))

    def _measure(self, layer: Layer) -> None:
        layer.in_view, layer.own, filled = self.patch.measure(layer.body.pose, SILHOUETTE)
        layer.support = filled / (layer.own + 1e-3)

    def _limit(self, body: Body) -> None:
        narrowest, widest = self.traits.stretches
        if not narrowest < body.stretch < widest:
            body.stretch = min(max(body.stretch, narrowest), widest)
        if body.height < 0.7 * self.traits.shortest:
            body.height = 0.7 * self.traits.shortest

    def _change_pose(self, layer: Layer, pose: int, seconds: float) -> None:
        layer.looks[layer.pose] = layer.look, seconds
        look, worn = layer.looks.get(pose, (layer.look, -math.inf))
        if seconds - worn > 2 * HALF_LIFE_S:
            look = layer.look.copy()
        look.follow(layer.look)
        look.dress(layer.body)
        layer.look, layer.pose, layer.body.pose = look, pose, self.poses[pose]
