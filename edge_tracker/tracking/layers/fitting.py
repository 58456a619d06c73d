"""Moving each layer onto the new frame, against all the others."""

from __future__ import annotations

import math

import numpy as np

from edge_tracker.kernels import affine, course, search
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking.layers import motion
from edge_tracker.tracking.layers.layer import Belief, Fit, Layer, Motion, Signature
from edge_tracker.tracking.layers.perspective import Perspective
from edge_tracker.tracking.layers.poses import RING, SILHOUETTE, prepare_poses
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.tracking.layers.traits import TRAITS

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
NEAR = 0.04
"""Body heights."""


class Fitter:
    """Generalised EM: ownership is worked out afresh before each search, warp and lesson in appearance."""

    def __init__(self, model: ShapeModel, picture: Picture, perspective: Perspective) -> None:
        self.poses, self.traits = prepare_poses(model), TRAITS[model.kind]
        self.picture, self.perspective, self.patch = picture, perspective, Patch()
        self._switch_costs = (-TRANSITION_WEIGHT * np.log(model.transitions + 0.01)).tolist()
        self._no_costs, self._least_height = [0.0] * len(self.poses), self.traits.least_height

    def follow(self, layers: list[Layer], seconds: float, dt: float) -> None:
        """Predict, search, then solve for the warp."""
        bodies = [layer.body for layer in layers]
        # Whoever was best seen goes first, so that the hidden ones are placed against what is known.
        order = sorted(layers, key=lambda layer: (-layer.body.rank, -layer.fit.own))
        priors = [course.predict(layer, self.traits.rigid, self.perspective, dt) for layer in order]
        again = []  # those who overlap get a second round, against where the others went
        for layer, prior in zip(order, priors, strict=True):
            if layer.motion.on_course:
                layer.fit.searched_at = seconds
            elif seconds - layer.fit.searched_at >= SEARCH_EVERY_S:
                self._search(layer, bodies, seconds)
                if layer.id and layer.fit.own < 0.85 * layer.fit.in_view:
                    again.append((layer, prior))
                else:
                    layer.fit.searched_at = seconds
        for layer, prior in again:
            layer.body.x, layer.body.y = prior.x, prior.y
            self._search(layer, bodies, seconds)
            layer.fit.searched_at = seconds
        for layer, prior in zip(order, priors, strict=True):
            self._solve(layer, prior, bodies, seconds, dt)
            course.correct(layer, prior, self.traits.rigid, seconds, dt)
            if layer.fit.support > 0.25:
                layer.fit.look.learn(self.patch, layer.body.pose, 1 - 0.5 ** (dt / HALF_LIFE_S))

    def settle(self, body: Body, others: list[Body]) -> None:
        """Search round a rough guess, and fit it. `patch` then holds its cells."""
        self.patch.sample(self.picture, body, others, 4, 1)
        search.shift(self.patch, body, None, 0, 0.03, 2, 2)
        self.place(body, others, 3, tie=300)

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
        """A new layer, with the appearance of what lies under `body`."""
        belief = Belief(seconds, seconds, seconds, seconds)
        return Layer(body, body.bounds(), seconds, self._first_fit(body, others), Motion((body.x, body.y)), belief)

    def move(self, layer: Layer, body: Body, others: list[Body]) -> None:
        """Put a layer elsewhere. Unless that is near, its appearance starts again."""
        old, body.rank = layer.body, layer.body.rank
        motion.jump(layer, body)
        shift = layer.distance_from((body.x, body.y)) + abs(math.log(body.height / old.height)) / 2
        if shift < NEAR and body.pose is old.pose and abs(body.angle - old.angle) < 0.3:
            layer.fit.look.attach(body)
        else:
            layer.fit = self._first_fit(body, [other for other in others if other is not old])
        layer.body, layer.box = body, body.bounds()

    def measure(self, layer: Layer, others: list[Body], *, teaches: bool) -> Signature:
        """Learn heights from a layer that stands clear. It is fitted afresh, or the perspective would teach itself."""
        body = layer.body.copy()
        layer.motion.measured_at = body.x, body.y
        signature = self.signature(body, [other for other in others if other is not layer.body])
        self.refine(body, 5)
        if self.patch.measure(body.pose, RING)[0] > 0.9:
            if teaches:
                self.perspective.add(body, layer.id)
            motion.measure(layer, body, self.perspective)
        return signature

    def _first_fit(self, body: Body, others: list[Body]) -> Fit:
        self.patch.sample(self.picture, body, others)
        fit = Fit(self.poses.index(body.pose), Wsl(self.patch, body.pose))
        fit.look.attach(body)
        self._cover(fit)
        return fit

    def signature(self, body: Body, others: list[Body]) -> Signature:
        """The colours under `body` in this frame alone. `patch` then holds its cells."""
        self.patch.sample(self.picture, body, others)
        return Wsl(self.patch, body.pose).signature()

    def fitted_signature(self, layer: Layer, bodies: list[Body]) -> Signature:
        """The colours under a fresh fit, since a newcomer's own is still rough."""
        body, others = layer.body.copy(), [other for other in bodies if other is not layer.body]
        self.place(body, others, 5, tie=30)
        return self.signature(body, others)

    def _search(self, layer: Layer, bodies: list[Body], seconds: float) -> None:
        body = layer.body
        pose, (across, along) = body.pose, self.traits.agility
        unsure = min(seconds - layer.fit.searched_at, 0.25) * (1 if layer.id else 2.5) + 0.3 * min(
            layer.belief.weighed_at - layer.belief.seen_at, 3
        )
        columns = (0.02 + across * unsure) / (pose.cell_width * body.stretch)
        rows = (0.012 + along * unsure) / pose.cell_height
        margins = 4 if columns < 1.6 else 8, min(8, 1 + int(3 * rows))
        x, y = body.x, body.y
        self.patch.sample(self.picture, body, bodies, *margins)
        best, layer.fit.likeness = search.shift(self.patch, body, layer.fit.look, LOOK_WEIGHT, SURPRISE, columns, rows)
        if best < 0.2 and seconds - layer.born < 0.45 and columns > 3:
            # At a low frame rate a runner can be out of reach before their speed is known.
            stride = RUNNERS_STRIDE * body.height
            for right, down in ((stride, 0), (-stride, 0)) if self.traits.standing else ((0, stride), (0, -stride)):
                aside = body.copy()
                aside.x, aside.y = x + right, y + down
                self.patch.sample(self.picture, aside, [other for other in bodies if other is not body], *margins)
                shape, look = search.shift(self.patch, aside, layer.fit.look, LOOK_WEIGHT, 0, columns, rows)
                if shape + look > best + layer.fit.likeness + 0.1:
                    body.x, body.y, best, layer.fit.likeness = aside.x, aside.y, shape, look

    def _solve(self, layer: Layer, prior: Body, bodies: list[Body], seconds: float, dt: float) -> None:
        body, patch, fit = layer.body, self.patch, layer.fit
        patch.sample(self.picture, body, bodies)
        if layer.id and fit.support < 0.3:
            self._cover(fit)
            if fit.support < 0.15 and fit.own > 0.3:  # it coasts, since a fit to nothing only shrinks
                body.x, body.y = prior.x, prior.y
                self._limit(body)
                layer.box = body.bounds()
                return
        pose = search.best_pose(patch, self.poses, self._switch_costs[fit.pose])
        if pose != fit.pose:
            self._change_pose(layer, pose, seconds)
        alpha = fit.shape_error / (fit.look_error + 1e-5)
        alpha = ALPHAS[0] if alpha < ALPHAS[0] else ALPHAS[1] if alpha > ALPHAS[1] else alpha
        affine.fit(patch, self.picture, body, prior, self._ties(layer, seconds, dt), fit.look, alpha, 3)
        shape_error, look_error = affine.residuals(patch, body.pose, fit.look)
        fit.shape_error += 1.5 * dt * (shape_error - fit.shape_error)
        fit.look_error += 1.5 * dt * (look_error - fit.look_error)
        self._limit(body)
        layer.box = body.bounds()
        self._cover(fit)

    def _ties(self, layer: Layer, seconds: float, dt: float) -> tuple[float, float, float, float, float, float]:
        """How firmly each parameter of the warp holds to its prediction."""
        traits, age = self.traits, seconds - layer.born
        place = 10 + traits.inertia * (1 if age > 0.7 else (age / 0.7) ** 2)  # a newborn's course is unknown
        firm = traits.firmness * (1 if layer.id else 0.2) / dt
        size = firm * (9 if age > 4 else 1 + 2 * age) if traits.rigid and layer.id else firm
        return place, place, HEIGHT_TIE * size, STRETCH_TIE * size, LEAN_TIE * firm, SHEAR_TIE / dt

    def _cover(self, fit: Fit) -> None:
        fit.in_view, fit.own, filled = self.patch.measure(self.poses[fit.pose], SILHOUETTE)
        fit.support = filled / (fit.own + 1e-3)

    def _limit(self, body: Body) -> None:
        narrowest, widest = self.traits.stretches
        if not narrowest < body.stretch < widest:
            body.stretch = min(max(body.stretch, narrowest), widest)
        if body.height < self._least_height:
            body.height = self._least_height

    def _change_pose(self, layer: Layer, pose: int, seconds: float) -> None:
        fit = layer.fit
        fit.looks[fit.pose] = fit.look, seconds
        look, used = fit.looks.get(pose, (fit.look, -math.inf))
        if seconds - used > 2 * HALF_LIFE_S:
            look = fit.look.copy()
        look.follow(fit.look)
        look.attach(layer.body)
        fit.look, fit.pose, layer.body.pose = look, pose, self.poses[pose]
