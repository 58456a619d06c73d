"""Whether a body sits on one whole object of the right kind and size."""

from __future__ import annotations

import math

from edge_tracker.kernels.body import Body
from edge_tracker.tracking.detection.verifier import Verifier
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.perspective import WELL_KNOWN_SPREAD
from edge_tracker.tracking.layers.poses import RING, SILHOUETTE

KNOWN_SIZE = 1.5
"""The log odds for having the usual size, where the scene knows what that is."""


class Silhouettes:
    """It looks at the foreground alone, so that layers cannot vouch for each other."""

    def __init__(self, fitter: Fitter) -> None:
        self._fitter = fitter
        self._verifier = Verifier(fitter.poses) if fitter.traits.standing else None

    def log_odds(self, body: Body) -> float:
        fitter = self._fitter
        shape = self._verifier.log_odds(fitter.picture, body) if self._verifier else self._fill(body)
        expected, spread = fitter.perspective.expect(body)
        error = math.log(body.height / expected) / spread
        return shape - 1.5 * math.log(1 + error * error / 3) + (KNOWN_SIZE if spread < WELL_KNOWN_SPREAD else 0)

    def _fill(self, body: Body) -> float:
        """Foreground in the silhouette, and none round it, near or further off."""
        picture, patch = self._fitter.picture, self._fitter.patch
        body = body.copy()
        patch.sample(picture, body, [])
        in_view, own, inside = patch.measure(body.pose, SILHOUETTE)
        near, _, spilled_near = patch.measure(body.pose, RING)
        body.height *= 1.6
        patch.sample(picture, body, [])
        far, _, spilled_far = patch.measure(body.pose, RING)
        aloof = 0.3 if self._fitter.traits.rigid else 1  # vehicles keep close in their lanes, and have no limbs
        clean = inside / (own + 0.05) - spilled_near / (near + 0.05) - aloof * spilled_far / (far + 0.2)
        return 10 * (clean - 0.4) - 3 * max(0, 0.8 - in_view)
