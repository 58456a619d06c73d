"""The exported network's score on pictures that it was not trained on, through the product's own code."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.tracking.boxes import iou
from edge_tracker.tracking.detection.network import PERSON, Network
from tools.network.pictures import Labelled

SIDE = 224
SMALLEST = 32
"""Smaller people count neither way."""


def held_out(picture: Labelled) -> bool:
    return zlib.crc32(picture.name.encode()) % 32 == 0


def average_precision(model: Path | None, pictures: Sequence[Labelled]) -> float:
    """For people, at an IoU of a half. With no `model`, that of the shipped network."""
    network, answers, people = Network(model), [], 0
    for source in pictures:
        picture = source.picture
        scale = SIDE / max(picture.shape)
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        square = np.pad(small, [(0, SIDE - small.shape[0]), (0, SIDE - small.shape[1]), (0, 0)]).astype(np.uint8)
        boxes = (source.boxes[source.boxes[:, 4] == PERSON, :4] * scale).tolist()
        counted = {tuple(box): max(box[2] - box[0], box[3] - box[1]) >= SMALLEST for box in boxes}
        people += sum(counted.values())
        for found in network.detect(square):
            best, box = max(((iou(found.box, box), box) for box in counted), default=(0, ()))
            if best < 0.5 or counted.pop(box):
                answers.append((found.person, best >= 0.5))
    right = np.array([hit for _, hit in sorted(answers, reverse=True)], bool)
    return float((right.cumsum() / np.arange(1, len(right) + 1))[right].sum() / max(people, 1))
