"""Whether the camera sees people from the side or from straight above. Each walker has a vote."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from edge_tracker.tracking.boxes import length
from edge_tracker.tracking.detection.network import Detection
from edge_tracker.tracking.layers.layer import Layer

EVEN_LOGIT, LEAST_PERSON_LOGIT, TALL = -1.0, -0.5, 1.7
LEAST_LENGTH, WALKED = 30, (0.35, 2.0)
"""In pixels, and in its own lengths between two sightings. Someone who bends down looks as from above, but stays."""
SIGHTING_S, UPRIGHT_SILHOUETTE, WHOLE_AND_UPRIGHT = 1.0, 2.5, 4.0
GAP_S, LONGEST_PASS_S = 0.8, 3.0
MOST_PER_PASS, CHANGES_AT, SUREST = 2.5, 3.0, 20.0
"""So that it takes two passes to change the view: one may be a dog."""


class Sighting(NamedTuple):
    seconds: float
    centre: complex
    length: float
    from_above: float


class Viewpoint:
    def __init__(self, rows: int, *, from_above: bool) -> None:
        self._rows, self._sign = rows, -1 if from_above else 1
        self._log_odds = self._before_pass = 0.0
        """That the camera has the other view."""
        self._pass_at = self._voted_at = -math.inf
        self._sightings: deque[Sighting] = deque(maxlen=8)

    @property
    def is_mistaken(self) -> bool:
        return self._log_odds > CHANGES_AT

    def vote_by_network(self, moving: list[Detection], seconds: float) -> None:
        """It goes by the detections alone, since layers of the wrong shape follow people badly."""
        for found in moving:
            (left, top, right, bottom), size = found.box, length(found.box)
            if found.person > max(LEAST_PERSON_LOGIT, found.other) and size > LEAST_LENGTH:
                lead, tall = found.from_above - EVEN_LOGIT, bottom - top > TALL * (right - left)
                cut = min(top, self._rows - bottom) < 2  # from above, the legs come first, and look upright
                from_above = min(lead, 0) * (not cut) if tall else max(lead, 0)
                now = Sighting(seconds, complex(left + right, top + bottom) / 2, size, from_above)
                if before := next((one for one in self._sightings if _walked(one, now)), None):
                    self._vote(before.from_above + now.from_above, seconds)
                self._sightings.appendleft(now)

    def vote_by_silhouette(self, layer: Layer) -> None:
        left, top, right, bottom = layer.box
        if layer.belief.silhouette > UPRIGHT_SILHOUETTE and bottom - top > TALL * (right - left):
            self._log_odds = self._before_pass = max(min(self._log_odds, 0) - WHOLE_AND_UPRIGHT, -SUREST)

    def _vote(self, from_above: float, seconds: float) -> None:
        if seconds - self._voted_at > GAP_S or seconds - self._pass_at > LONGEST_PASS_S:
            self._pass_at, self._before_pass = seconds, self._log_odds
        self._voted_at = seconds
        change = self._log_odds + self._sign * from_above - self._before_pass
        self._log_odds = max(self._before_pass + min(max(change, -MOST_PER_PASS), MOST_PER_PASS), -SUREST)


def _walked(before: Sighting, now: Sighting) -> bool:
    alike = 0 < now.seconds - before.seconds < SIGHTING_S and 0.6 < now.length / before.length < 1.7
    return alike and WALKED[0] < abs(now.centre - before.centre) / now.length < WALKED[1]
