"""How well shape models fit silhouettes that they have not seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.tracking.shapes import PATCH_COLUMNS, PATCH_ROWS, Kind, ShapeModel
from edge_tracker.training.poses import learn_model
from edge_tracker.training.silhouettes import Silhouette, normalise

FOLDS = 3
STRETCHES = (0.85, 1.0, 1.18)
"""The tracker adapts each track's width, so every model may try these."""
CLEAR_GAIN = 0.02


@dataclass(frozen=True)
class Comparison:
    """Mean overlaps, from 0 to 1, on the same silhouettes."""

    trained: float
    built_in: dict[Kind, float]

    @property
    def rival(self) -> Kind:
        return max(self.built_in, key=self.built_in.__getitem__)

    @property
    def verdict(self) -> str:
        best = self.built_in[self.rival]
        advice = "Switch to this model" if self.trained >= best + CLEAR_GAIN else f"Keep the built-in {self.rival}"
        return f"{advice}: it fits {self.trained:.0%} against {best:.0%} for {self.rival}."


def overlaps(model: ShapeModel, silhouettes: Sequence[Silhouette], patch_width: float) -> NDArray[np.float32]:
    """Intersection over union of each silhouette (row) with each pose's outline, on patches of the given width."""
    patches = normalise(silhouettes, patch_width).reshape(len(silhouettes), -1)
    # Areas come from before the patch cut anything off, so that no model gains from being too wide or narrow for it.
    areas = np.array([one.area(patch_width) for one in silhouettes])
    outlines = (model.means >= 0.5).astype(np.float32)
    fits = []
    for scale in np.multiply(STRETCHES, model.patch_width / patch_width):
        warp = np.array([[scale, 0, (1 - scale) * (PATCH_COLUMNS - 1) / 2], [0, 1, 0]])
        poses = np.stack([cv2.warpAffine(pose, warp, (PATCH_COLUMNS, PATCH_ROWS)).ravel() for pose in outlines])
        shared = patches @ poses.T
        fits.append(shared / (areas[:, None] + scale * outlines.sum(axis=(1, 2)) - shared))
    return np.asarray(np.max(fits, axis=0), np.float32)


def compare(model: ShapeModel, silhouettes: Sequence[Silhouette], seed: int = 0) -> Comparison:
    """Cross-validate by whole walks: one person's neighbouring frames are near copies of each other."""
    groups = [-1 - index if one.walk is None else one.walk for index, one in enumerate(silhouettes)]
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    fits = []
    for fold in np.unique(folds):
        left_out, rest = ([silhouettes[at] for at in np.flatnonzero(side)] for side in (folds == fold, folds != fold))
        try:
            trial = learn_model(rest, kind=model.kind, poses=len(model.means), seed=seed, restarts=1)
        except InputError:
            raise InputError("too few different silhouettes to test the model: add more, or lower --poses") from None
        fits.append(overlaps(trial, left_out, model.patch_width).max(axis=1))
    rivals: tuple[Kind, ...] = ("vehicle",) if model.kind == "vehicle" else ("upright", "overhead")
    built_in = {kind: overlaps(ShapeModel.load(kind), silhouettes, model.patch_width).max(axis=1) for kind in rivals}
    return Comparison(float(np.concatenate(fits).mean()), {kind: float(fit.mean()) for kind, fit in built_in.items()})
