"""Trains a model, and measures how well it fits silhouettes that it has not seen."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.tracking.shapes import PATCH_COLUMNS, PATCH_ROWS, Kind, ShapeModel
from edge_tracker.training.poses import learn_model
from edge_tracker.training.silhouettes import Silhouette, fitting_width, normalise

FOLDS = 3
MOST_TESTED = 300
STRETCHES = (0.85, 1.0, 1.18)
"""The tracker adapts each track's width, so every model may try these."""
CLEAR_GAIN = 0.02
POOR_FIT = 0.62
"""Lone people and cars fit better than this. Groups and clutter do not."""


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
        if max(self.trained, best) < POOR_FIT:
            return (
                f"Nothing fits well: this model {self.trained:.0%}, the built-in {self.rival} {best:.0%}."
                " Weed the silhouettes with --review, or record people one at a time."
            )
        if self.trained >= best + CLEAR_GAIN:
            return f"Switch to this model: it fits {self.trained:.0%}, and the built-in {self.rival} {best:.0%}."
        return f"Use the built-in {self.rival}: it fits {best:.0%}, and this model {self.trained:.0%}."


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


def built_in_fits(silhouettes: Sequence[Silhouette], kinds: Sequence[Kind]) -> dict[Kind, float]:
    """Best first."""
    width = fitting_width(silhouettes)
    fits = {kind: float(overlaps(ShapeModel.load(kind), silhouettes, width).max(axis=1).mean()) for kind in kinds}
    return dict(sorted(fits.items(), key=lambda fit: -fit[1]))


def held_out_fit(model: ShapeModel, silhouettes: Sequence[Silhouette], seed: int = 0) -> float:
    """Cross-validate by whole walks: one person's neighbouring frames are near copies of each other."""
    groups = [-1 - index if one.walk is None else one.walk for index, one in enumerate(silhouettes)]
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    fits, width = [], fitting_width(silhouettes)
    for fold in np.unique(folds):
        left_out, rest = (list(itertools.compress(silhouettes, side)) for side in (folds == fold, folds != fold))
        try:
            trial = learn_model(rest, kind=model.kind, poses=len(model.means), seed=seed, restarts=1)
        except InputError:
            raise InputError("too few different silhouettes to test the model: add more, or lower --poses") from None
        fits.append(overlaps(trial, left_out, width).max(axis=1))
    return float(np.concatenate(fits).mean())


def train(
    silhouettes: Sequence[Silhouette], *, kind: Kind | None = None, poses: int = 4, seed: int = 0
) -> tuple[ShapeModel, Comparison]:
    """Learn a model and test it. With no `kind`, these are people who behave as those of the nearest built-in model."""
    sample = silhouettes[:: math.ceil(len(silhouettes) / MOST_TESTED)]
    built_in = built_in_fits(sample, ("vehicle",) if kind == "vehicle" else ("upright", "overhead"))
    model = learn_model(silhouettes, kind=kind or next(iter(built_in)), poses=poses, seed=seed)
    return model, Comparison(held_out_fit(model, sample, seed), built_in)
