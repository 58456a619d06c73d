"""Whether the picture is upside down. The person network has only seen people the right way up."""

from __future__ import annotations

from collections import deque
from statistics import fmean

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.tracking.detection.network import LEAST_LOGIT, Network

WINDOW_PIXELS, WINDOW_IN_BODIES = 96, 1.4
FEWEST_SIGHTINGS, MOST_SIGHTINGS = 6, 60
LEAST_GAIN = 0.2
"""By how much turning must raise the network's logit, on average."""


class Orientation:
    """It looks only at what moves, since furniture can look like a person either way up."""

    def __init__(self) -> None:
        self._network = Network()
        self._gains: deque[float] = deque(maxlen=MOST_SIGHTINGS)

    @property
    def is_upside_down(self) -> bool:
        return len(self._gains) >= FEWEST_SIGHTINGS and fmean(self._gains) > LEAST_GAIN

    def look(self, picture: Plane, left: int, top: int, width: int, height: int) -> None:
        side = round(WINDOW_IN_BODIES * max(width, height))
        window = cv2.getRectSubPix(picture, (side, side), (left + width / 2, top + height / 2))
        window = cv2.resize(window, (WINDOW_PIXELS, WINDOW_PIXELS), interpolation=cv2.INTER_AREA)
        as_it_is, turned = (self._logit(np.asarray(w, np.uint8)) for w in (window, cv2.rotate(window, cv2.ROTATE_180)))
        if max(as_it_is, turned) > 0:
            self._gains.append(turned - as_it_is)

    def _logit(self, window: Plane) -> float:
        return max((found.person for found in self._network.detect(window)), default=LEAST_LOGIT)
