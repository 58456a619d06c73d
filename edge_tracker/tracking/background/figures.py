"""People who are in the background, since it has never seen what is behind them.

Their pixels are presumed to be foreground, so that the kernels follow them like anyone else.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Frame, Plane
from edge_tracker.kernels import ghosts
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.spans import Spans
from edge_tracker.tracking.boxes import Bounds, cells

TYPICAL_FILL = 100
"""The mean of the mask in the box of one figure."""


class Figures:
    def __init__(self, mask: Plane) -> None:
        self.mask = mask
        """Half size: the chance that the background shows a person there."""
        self._palette: Plane = np.full(ghosts.COLOUR_BINS, 60, np.uint8)

    def add(self, body: Body, frame: Frame, mean: NDArray[np.float32], chroma: NDArray[np.float32]) -> None:
        """The silhouette is only a prior: colours that are common round it are taken for the scene's."""
        silhouette, halo, bins = np.zeros_like(frame.u), np.zeros_like(frame.u), np.empty(frame.u.shape, np.intc)
        body.paint(silhouette, halo=False)
        body.paint(halo)
        ghosts.colour_bins(frame.y, frame.u, frame.v, bins)
        # Whatever they covered before is now either them as they look now, or the scene.
        ghosts.reveal(frame.y, frame.u, frame.v, (halo < 128).view(np.uint8), self.mask, mean, chroma)
        region = halo > 0
        theirs = _palette(bins[silhouette > 180], bins[region & (silhouette < 25)])[bins[region]]
        prior = (silhouette[region] / 255).clip(0.04, 0.9) * (halo[region] > 128)
        chance = prior * theirs / (prior * theirs + (1 - prior) * (1 - theirs))
        self.mask[region] = np.maximum(self.mask[region], 255 * (chance * 1.4 - 0.3).clip(0, 1))
        round_them = (cv2.dilate(self.mask, np.ones((9, 9), np.uint8)) > 128) & (self.mask == 0)
        self._palette = (255 * _palette(bins[self.mask > 128], bins[round_them]) ** 2).astype(np.uint8)

    def keep(self, bodies: list[Body], frame: Frame, mean: NDArray[np.float32], chroma: NDArray[np.float32]) -> bool:
        """Learn the frame where none of `bodies` is any longer. Return whether anything is left."""
        cover = np.zeros_like(self.mask)
        for body in bodies:
            body.paint(cover)
        return ghosts.reveal(frame.y, frame.u, frame.v, cover, self.mask, mean, chroma) > 0

    def apply(self, frame: Frame, foreground: Plane, within: Spans | None) -> None:
        ghosts.presume(frame.y, frame.u, frame.v, self.mask, self._palette, foreground, within)

    def share(self, box: Bounds) -> float:
        """About how much of a figure in this box is presumed."""
        region = self.mask[cells(box, 2)]
        return min(1.0, cv2.mean(region)[0] / TYPICAL_FILL) if region.size else 0.0


def _palette(inside: NDArray[np.intc], outside: NDArray[np.intc]) -> NDArray[np.float64]:
    """For each colour bin, the chance that a pixel of it is inside. An unknown colour is more likely the scene's."""
    theirs, others = (np.bincount(bins, minlength=ghosts.COLOUR_BINS) / (len(bins) + 1) for bins in (inside, outside))
    return (theirs + 0.001) / (theirs + others + 0.003)
