"""The judge of whether a body sits on one whole upright person."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from edge_tracker.kernels import trees
from edge_tracker.kernels.body import Body, Pose
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture
from edge_tracker.tracking.layers.poses import prepare_poses
from edge_tracker.tracking.layers.shapes import ShapeModel

MARGIN = 4
"""Cells of context on every side: a car or a group shows itself by what lies beside the silhouette."""
BODY_FEATURES = 3


class Describer:
    """Turns the foreground round a body into the numbers that the trees ask about."""

    def __init__(self, boxes: NDArray[np.uint8]) -> None:
        self._boxes, self._patch = boxes, Patch()
        self._features = np.zeros(BODY_FEATURES + len(boxes), np.float32)

    def describe(self, picture: Picture, body: Body) -> NDArray[np.float32]:
        """The next call overwrites the result."""
        self._patch.sample(picture, body, [], MARGIN, MARGIN)
        trees.describe(self._patch, body, self._boxes, self._features)
        return self._features


class Verifier:
    """Boosted trees, trained on made-up foreground by `tools/build_verifier.py`."""

    def __init__(self, poses: list[Pose]) -> None:
        """`poses` are those of the bodies that it will judge, which may be of a trained model."""
        built_in, (boxes, self._asks, self._values) = _built_in_poses(), _trees()
        self._body, self._widening = Body(built_in[0], 0, 0, 1), _breadth(poses) / _breadth(built_in)
        self._describer = Describer(boxes)

    def log_odds(self, picture: Picture, body: Body) -> float:
        twin = self._body
        twin.x, twin.y, twin.height, twin.angle = body.x, body.y, body.height, body.angle
        twin.stretch = body.stretch * self._widening
        return trees.vote(self._describer.describe(picture, twin), self._asks, self._values)


@cache
def _built_in_poses() -> list[Pose]:
    return prepare_poses(ShapeModel.load("upright"))


@cache
def _trees() -> tuple[NDArray[np.uint8], NDArray[np.int16], NDArray[np.float32]]:
    with (files("edge_tracker") / "models" / "verifier.npz").open("rb") as file, np.load(file) as arrays:
        return arrays["boxes"], arrays["asks"], arrays["values"]


def _breadth(poses: list[Pose]) -> float:
    return sum(pose.area * pose.cell_width for pose in poses) / len(poses)
