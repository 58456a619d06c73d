"""The tracker's inner pictures, for drawing."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.perspective import Perspective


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


def inspect(foreground: Plane, layers: list[Layer], perspective: Perspective) -> Inspection:
    owners = np.zeros(foreground.shape, np.int32)
    pictures = {}
    for layer in sorted(layers, key=lambda layer: layer.box[3]):
        shape = np.asarray(layer.body.pose.planes[0])
        owners[cv2.warpAffine(shape, layer.body.matrix(), owners.shape[::-1]) > 0.45] = layer.id
        _, stable, mean, *_ = layer.look.planes()
        pictures[layer.id] = LayerPicture(*(x.astype(np.uint8) for x in (255 * shape, mean, 255 * stable)), None)
    return Inspection(foreground.copy(), owners, None, pictures)
