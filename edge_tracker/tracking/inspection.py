"""The tracker's inner pictures, for drawing."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.kernels.body import Body
from edge_tracker.tracking.boxes import grown
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.poses import SILHOUETTE


class LayerPicture(NamedTuple):
    pose: Plane
    stable_mean: Plane
    stable_weight: Plane
    ellipse: tuple[float, float, float, float, float] | None
    """Of a vehicle, in the source's pixels: centre, half axes and degrees, as cv2.ellipse takes them."""


class Inspection(NamedTuple):
    """The images are at the working size."""

    foreground: Plane
    owners: NDArray[np.int32]
    """The id of the track that owns each pixel, or 0."""
    heights: NDArray[np.float32] | None
    """The height of a person who stands at each pixel, as a share of the picture's, once it is learned."""
    layers: dict[int, LayerPicture]


def inspect(shown: list[Layer], foreground: Plane, fitter: Fitter, source: tuple[int, int]) -> Inspection:
    rows, columns = foreground.shape
    owners, pictures = np.zeros((rows, columns), np.int32), {}
    for layer in sorted(shown, key=lambda layer: layer.box[3]):
        body = layer.body
        shape = np.asarray(body.pose.planes)[SILHOUETTE]
        left, top, right, bottom = (max(0, int(side)) for side in grown(layer.box, 0.2 * body.height))
        if (region := owners[top:bottom, left:right]).size:
            matrix = body.matrix() - [(0, 0, left), (0, 0, top)]
            region[cv2.warpAffine(shape, matrix, region.shape[::-1]) > 0.45] = layer.id
        _, stable, mean, *_ = layer.fit.look.planes()
        ellipse = _ellipse(body, source[0] / columns) if fitter.traits.rigid else None
        pose, grey, weight = (image.astype(np.uint8) for image in (255 * shape, mean, 255 * stable))
        pictures[layer.id] = LayerPicture(pose, grey, weight, ellipse)
    return Inspection(foreground.copy(), owners, fitter.perspective.heights(rows, columns), pictures)


def _ellipse(body: Body, scale: float) -> tuple[float, float, float, float, float]:
    half = scale * body.height / 2
    return scale * body.x, scale * body.y, half * body.stretch * body.pose.width, half, math.degrees(body.angle)
