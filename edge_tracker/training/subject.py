"""What the network says about the objects of a model: whether they are people, and from where they are seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking.boxes import Bounds, iou
from edge_tracker.tracking.detection.network import MID_GREY, STRIDE, Network
from edge_tracker.tracking.detection.viewpoint import EVEN_LOGIT
from edge_tracker.tracking.layers.shapes import Kind
from edge_tracker.training.blobs import Blob
from edge_tracker.training.silhouettes import Silhouette
from edge_tracker.training.walks import FRAGMENT_SHARE

MOST_ASKED = 40
SIDE, LENGTH = 128, 96
"""Of the network's input, and of the cut-out in it."""
LEAST_LOGIT = -0.3
CUT_OUT_LOGIT = 0.6
"""Anything that is cut out looks a little like a person from above."""
WHOLE_IOU, TOUCHING_IOU, UNMOVED_IOU = 0.65, 0.1, 0.8


def kind_of_people(silhouettes: Sequence[Silhouette]) -> Kind | None:
    """None if these are not people. Silhouettes without pictures cannot tell, and count as not."""
    cutouts = [one.picture for one in silhouettes if one.picture is not None]
    network, sample = Network(), cutouts[:: len(cutouts) // MOST_ASKED + 1]
    likeliest = [found for picture in sample for found in network.detect(_on_grey(picture))[:1]]
    people = [found for found in likeliest if found.person > max(CUT_OUT_LOGIT, found.other)]
    if 2 * len(people) <= len(sample):
        return None
    # Towards the edge of a view from above, people look upright. Nowhere in a side view do they look as from above.
    return "overhead" if np.quantile([found.from_above for found in people], 0.75) > EVEN_LOGIT else "upright"


class Recogniser:
    """Marks each blob with how much of a person it is. The network is asked again only when something has moved."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._asked_about: list[Blob] = []
        self._people: list[Bounds] = []

    def mark(self, blobs: list[Blob], frame: Frame) -> list[Blob]:
        """The blobs come largest first."""
        large = (blob for blob in blobs if blob.area > FRAGMENT_SHARE * blobs[0].area)
        if any(max(map(blob.overlap, self._asked_about), default=0) < UNMOVED_IOU for blob in large):
            self._asked_about, self._people = blobs, self._find_people(frame)
        return [_marked(blob, self._people) for blob in blobs]

    def _find_people(self, frame: Frame) -> list[Bounds]:
        below, beside = (-side % (4 * STRIDE) for side in frame.y.shape)
        picture = cv2.copyMakeBorder(frame.to_bgr(), 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(MID_GREY,) * 3)
        found = self._network.detect(np.asarray(picture, np.uint8))
        return [one.box for one in found if one.person > max(LEAST_LOGIT, one.other)]


def _marked(blob: Blob, people: list[Bounds]) -> Blob:
    *_, second, first = sorted([0.0, 0.0, *(iou(blob.box, box) for box in people)])
    x, y = blob.centre.real, blob.centre.imag
    on_person = any(left < x < right and top < y < bottom for left, top, right, bottom in people)
    return replace(blob, on_person=on_person, lone_person=first > WHOLE_IOU and second < TOUCHING_IOU)


def _on_grey(picture: Plane) -> Plane:
    rows, columns = picture.shape[:2]
    scale = LENGTH / max(rows, columns)
    warp = np.array([[scale, 0, (SIDE - scale * columns) / 2], [0, scale, (SIDE - scale * rows) / 2]])
    return np.asarray(cv2.warpAffine(picture, warp, (SIDE, SIDE), borderValue=(MID_GREY,) * 3), np.uint8)
