"""Trains a model, and measures how well it fits silhouettes that it has not seen."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.tracking.layers.shapes import PATCH_COLUMNS, PATCH_ROWS, Kind, ShapeModel
from edge_tracker.training.poses import learn_model
from edge_tracker.training.silhouettes import Silhouette, fitting_width, normalise
from edge_tracker.training.subject import kind_of_people

FOLDS = 3
MOST_TESTED = 300
STRETCHES = (0.85, 1.0, 1.18)
"""The tracker adapts each track's width, so every model may try these."""
TALL, STOCKY = 2.0, 1.2
"""Height over width."""
MOSTLY = 0.7
CLEAR_GAIN = 0.02
POOR_FIT = 0.6
"""Lone people and cars fit better than this. Groups and clutter do not."""


@dataclass(frozen=True)
class Comparison:
    """Mean overlaps, from 0 to 1, on the same silhouettes."""

    kind: Kind
    trained: float
    built_in: float

    @property
    def verdict(self) -> str:
        figures = f"this model fits {self.trained:.0%}, and the built-in {self.kind} {self.built_in:.0%}."
        if max(self.trained, self.built_in) < POOR_FIT:
            return f"Nothing fits well: {figures} Weed the silhouettes with --review, or record people one at a time."
        return f"{'Switch' if self.trained >= self.built_in + CLEAR_GAIN else 'No need to switch'}: {figures}"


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


def likely_kind(silhouettes: Sequence[Silhouette]) -> Kind:
    """People who stand up the picture are tall or, in a steep view, have their bulk above their legs."""
    aspect = statistics.median(len(one.mask) / one.mask.shape[1] for one in silhouettes)
    halves = (np.array_split(one.mask, 2) for one in silhouettes)
    top_heavy = statistics.fmean(bool(upper.sum() > lower.sum()) for upper, lower in halves)
    return "upright" if aspect > TALL or (aspect > STOCKY and top_heavy > MOSTLY) else "overhead"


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
    silhouettes: Sequence[Silhouette],
    *,
    kind: Kind | None = None,
    people: bool | None = None,
    poses: int = 4,
    seed: int = 0,
) -> tuple[ShapeModel, Comparison]:
    """Learn a model, and test it beside the built-in one of its kind. What is None is judged from the silhouettes."""
    may_be_people = people is not False and kind != "vehicle"
    seen_as = kind_of_people(silhouettes) if may_be_people else None
    kind = kind or seen_as or likely_kind(silhouettes)
    model = learn_model(silhouettes, kind=kind, poses=poses, seed=seed)
    model = replace(model, people=may_be_people and bool(people or seen_as))
    sample = silhouettes[:: math.ceil(len(silhouettes) / MOST_TESTED)]
    built_in = overlaps(ShapeModel.load(kind), sample, fitting_width(sample)).max(axis=1).mean()
    return model, Comparison(kind, held_out_fit(model, sample, seed), float(built_in))
