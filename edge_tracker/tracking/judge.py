"""Whether a body sits on one whole object of the right kind and size."""

from __future__ import annotations

import math

from edge_tracker.kernels.patch import Body
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.poses import RING, SILHOUETTE
from edge_tracker.tracking.verifier import Verifier

SIZE_WEIGHT = 1.5
SIZE_BONUS = 1.0
WIDE = 10
FILL = 0.4


class Judge:
    """It looks at the foreground alone, so that layers cannot vouch for each other."""

    def __init__(self, fitter: Fitter) -> None:
        self._fitter = fitter
        self._verifier = Verifier(fitter.poses) if fitter.traits.standing else None

    def log_odds(self, body: Body) -> float:
        fitter = self._fitter
        shape = self._verifier.log_odds(fitter.picture, body) if self._verifier else self._fill(body)
        expected, spread = fitter.perspective.expect(body)
        error = math.log(body.height / expected) / spread
        if body.height < 0.45 * expected and error < -3:  # a pet; a child is taller
            shape -= 5
        return shape - SIZE_WEIGHT * (math.log(1 + error * error / 3) - (SIZE_BONUS if spread < 0.2 else 0))

    def _fill(self, body: Body) -> float:
        """Foreground in the silhouette and none round it."""
        patch = self._fitter.patch
        patch.sample(self._fitter.picture, body, [])
        in_view, _, inside = patch.measure(body.pose, SILHOUETTE)
        ring, _, outside = patch.measure(body.pose, RING)
        wide = body.copy()
        wide.height *= 1.6
        patch.sample(self._fitter.picture, wide, [])
        around, _, beyond = patch.measure(body.pose, RING)
        return -WIDE * beyond / (around + 0.2) + 10 * (inside / (in_view + 0.05) - outside / (ring + 0.05) - FILL) - 3 * max(0, 0.8 - in_view)
