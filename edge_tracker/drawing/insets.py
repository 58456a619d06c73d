"""Each track's pose, stable appearance and stable weight, side by side as in Lim and Kriegman's figures."""

from __future__ import annotations

import cv2
import numpy as np

from edge_tracker.drawing.pen import INK, Pen
from edge_tracker.drawing.tracks import colour_of
from edge_tracker.frame import Plane
from edge_tracker.tracking.inspection import Inspection

PANEL_WIDTH, INSET_HEIGHT, GAP = 104, 64, 4


def with_insets(pen: Pen, seen: Inspection) -> Plane:
    """The pen's picture with a panel to its right, which holds as many tracks as fit, oldest first."""
    gap, height, width = (2 * round(length * pen.unit / 2) for length in (GAP, INSET_HEIGHT, PANEL_WIDTH))
    panel = Pen(np.tile(np.full((1, width, 3), INK, np.uint8), (pen.height, 1, 1)))
    for top, track_id in zip(range(gap, pen.height - height, height + gap), sorted(seen.layers), strict=False):
        layer = seen.layers[track_id]
        panes = cv2.resize(np.hstack([layer.pose, layer.stable_mean, layer.stable_weight]), (width - 2 * gap, height))
        panel.image[top : top + height, gap:-gap] = cv2.cvtColor(panes, cv2.COLOR_GRAY2BGR)
        panel.label(str(track_id), gap, top, colour_of(track_id), align=(0, 0))
    return np.hstack([pen.image, panel.image])
