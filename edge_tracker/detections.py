"""Tracks as the arrays that other vision libraries take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from edge_tracker.tracking.track import Track


class DetectionArrays(TypedDict):
    xyxy: NDArray[np.float32]
    confidence: NDArray[np.float32]
    class_id: NDArray[np.int64]
    tracker_id: NDArray[np.int64]


def as_detections(tracks: Sequence[Track]) -> DetectionArrays:
    """The arguments of `supervision.Detections`. Every class is 0."""
    boxes = np.array([track.box for track in tracks], np.float32).reshape(-1, 4)
    boxes[:, 2:] += boxes[:, :2]
    return {
        "xyxy": boxes,
        "confidence": np.array([track.confidence for track in tracks], np.float32),
        "class_id": np.zeros(len(tracks), np.int64),
        "tracker_id": np.array([track.id for track in tracks], np.int64),
    }
