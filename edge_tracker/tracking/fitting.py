"""Moving each layer onto the new frame, against all the others."""

from __future__ import annotations

import math

import numpy as np

from edge_tracker.kernels import affine, search
from edge_tracker.kernels.patch import Body, Patch, Picture
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.perspective import Perspective
from edge_tracker.tracking.poses import *
from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.tracking.verifier import Verifier

STUNE = dict(even=0.35, taken=0.3, cap=80)
LOOK_WEIGHT = 0.5
SURPRISE = 0.05
ALPHA = 10.0
SIGMA0 = 0.02
SIGMA_T = 0.35
SHIFT_TIE = 300.0
HEIGHT_S = 0.3
STRETCH_S = 0.6
LEAN_S = 1.0
PULL = 0.02
STRETCH_PULL = 1.5
VELOCITY_S = 0.3
HALF_LIFE_S = 0.7
TRANSITION = 0.002
MAX_STRETCH = 2.2
MIN_HEIGHT = 12.0


class Fitter:
    def __init__(self, model: ShapeModel, picture: Picture, perspective: Perspective) -> None:
        search.tune(STUNE)
        self.poses = prepare_poses(model)
        self.picture, self.perspective, self.patch = picture, perspective, Patch()
        self.kind = model.kind
        self.verifier = Verifier()
        self._switch_costs = (-TRANSITION * np.log(model.transitions + 0.01)).tolist()

    def fit(self, layers: list[Layer], seconds: float, dt: float) -> None:
        bodies = [layer.body for layer in layers]
        priors = {layer: self._predict(layer, dt) for layer in layers}
        # Whoever was best seen goes first, so that the hidden ones are placed against what is known.
        order = sorted(layers, key=lambda layer: (-layer.body.rank, -layer.own))
        for layer in order:
            self._search(layer, bodies, dt)
        for layer in order:
            if layer.own < 0.85 * layer.in_view:
                layer.body.x, layer.body.y = priors[layer].x, priors[layer].y
                self._search(layer, bodies, dt)
        for layer in order:
            self._refine(layer, priors[layer], bodies, seconds, dt)

    def _predict(self, layer: Layer, dt: float) -> Body:
        body = layer.body
        body.x += layer.vx * dt
        body.y += layer.vy * dt
        expected, spread = self.perspective.expect(body.x, body.y + body.height / 2)
        if spread < 0.5:
            slope = min(self.perspective.slope, 1)
            body.height = max(MIN_HEIGHT, body.height + slope / (1 - slope / 2) * layer.vy * dt)
            error = math.log(expected * layer.stature / body.height)
            body.height *= math.exp(error * min(0.5, dt * PULL / (spread**2 + error**2 / 4)))
        body.stretch *= (self.perspective.stretch / body.stretch) ** min(1, STRETCH_PULL * dt)
        body.angle *= math.exp(-dt)
        body.shear *= math.exp(-3 * dt)
        return body.copy()

    def _search(self, layer: Layer, bodies: list[Body], dt: float) -> None:
        body = layer.body
        pose = body.pose
        sigma = SIGMA0 + SIGMA_T * dt * (1 if layer.id else 2.5) + 0.1 * layer.hidden_for
        tall = 0.6
        if self.kind != "upright":
            sigma, tall = 2 * sigma, 1.0
        columns, rows = sigma / (pose.cell_width * body.stretch), tall * sigma / pose.cell_height
        self.patch.sample(self.picture, body, bodies, 4 if columns < 1.6 else 8, min(8, 1 + int(3 * rows)))
        _, layer.likeness = search.shift(self.patch, body, layer.look, LOOK_WEIGHT, SURPRISE, columns, rows)

    def _refine(self, layer: Layer, prior: Body, bodies: list[Body], seconds: float, dt: float) -> None:
        body, patch = layer.body, self.patch
        patch.sample(self.picture, body, bodies)
        pose = search.best_pose(patch, self.poses, self._switch_costs[layer.pose])
        if pose != layer.pose:
            self._change_pose(layer, pose, seconds)
        rigidity = (1 if layer.id else 0.2) / dt
        lean = 500 * LEAN_S / dt
        ties = SHIFT_TIE, SHIFT_TIE, 600 * HEIGHT_S * rigidity, 170 * STRETCH_S * rigidity, lean, 3 * lean
        affine.fit(patch, self.picture, body, prior, ties, layer.look, ALPHA, 3)
        body.stretch = min(max(body.stretch, 0.6), MAX_STRETCH)
        body.height = max(body.height, 0.7 * MIN_HEIGHT)
        layer.in_view, layer.own, filled = patch.measure(body.pose, SILHOUETTE)
        layer.support = filled / (layer.own + 1e-3)
        trust = min(1, 2 * filled + 0.1)
        gain = max(trust * (1 - math.exp(-dt / VELOCITY_S)), dt / (seconds - layer.born + 1e-6) * trust)
        layer.vx += gain * (body.x - prior.x) / dt
        layer.vy += gain * (body.y - prior.y) / dt
        if layer.support > 0.25:
            layer.look.learn(patch, body.pose, 1 - 0.5 ** (dt / HALF_LIFE_S))

    def _change_pose(self, layer: Layer, pose: int, seconds: float) -> None:
        layer.looks[layer.pose] = layer.look, seconds
        look, worn = layer.looks.get(pose, (layer.look, -math.inf))
        if seconds - worn > 2 * HALF_LIFE_S:
            look = layer.look.copy()
        look.follow(layer.look)
        layer.look, layer.pose, layer.body.pose = look, pose, self.poses[pose]

    def free_fit(self, body: Body, bodies: list[Body], steps: int, tie: float = 30) -> None:
        """Fit on shape alone, with hardly any prior."""
        self.patch.sample(self.picture, body, bodies)
        body.pose = self.poses[search.best_pose(self.patch, self.poses, [0] * len(self.poses))]
        affine.fit(self.patch, self.picture, body, body.copy(), (100, 100, tie, tie / 2, 300, 3000), None, 0, steps)
        body.stretch = min(max(body.stretch, 0.6), MAX_STRETCH)
