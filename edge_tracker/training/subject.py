"""Whether a shape model is of people. The tracker asks its network only for those that are."""

from __future__ import annotations

import statistics
from collections.abc import Sequence

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.tracking.detection.network import MID_GREY, Network
from edge_tracker.training.silhouettes import Silhouette

MOST_ASKED = 40
SIDE, LENGTH = 128, 96
"""Of the network's input, and of the cut-out in it."""
LEAST_LOGIT = -0.3


def shows_people(silhouettes: Sequence[Silhouette]) -> bool:
    """Silhouettes without pictures cannot tell, and count as not."""
    cutouts = [one.picture for one in silhouettes if one.picture is not None]
    network, sample = Network(), cutouts[:: len(cutouts) // MOST_ASKED + 1]
    found = [network.detect(_on_grey(picture))[:1] for picture in sample]
    logits = [best[0].person if best and best[0].person > best[0].other else -9 for best in found]
    return bool(logits) and statistics.median(logits) > LEAST_LOGIT


def _on_grey(picture: Plane) -> Plane:
    rows, columns = picture.shape[:2]
    scale = LENGTH / max(rows, columns)
    warp = np.array([[scale, 0, (SIDE - scale * columns) / 2], [0, scale, (SIDE - scale * rows) / 2]])
    return np.asarray(cv2.warpAffine(picture, warp, (SIDE, SIDE), borderValue=(MID_GREY,) * 3), np.uint8)
