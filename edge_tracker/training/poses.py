"""Clusters silhouettes into poses, and learns how one pose follows another."""

from __future__ import annotations

import itertools
import statistics
import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from edge_tracker.errors import InputError
from edge_tracker.tracking.layers.shapes import Kind, ShapeModel
from edge_tracker.training.silhouettes import Patches, Silhouette, fitting_width, normalise

WIDEST_SHARE = 0.88
"""The few silhouettes wider than this share of the patch are left out, or their pose would have no margin."""
FEW = 150
TURNS = (5, 15)
"""Degrees: the least turn that is worth a copy, and the most."""
STEP_SECONDS = 0.1
"""The time that a model's transitions span."""
LONGEST_STEP_SECONDS = 0.3
PRIOR_STAY = 0.7
PRIOR_STEPS = 5
"""The prior weighs as much as this many observed steps. Still images have nothing else."""

Labels = NDArray[np.intp]


def learn_model(
    silhouettes: Sequence[Silhouette], *, kind: Kind, poses: int, seed: int = 0, restarts: int = 4
) -> ShapeModel:
    """K-means over the silhouettes and their mirror images. Poses come narrowest first."""
    silhouettes = _filled_out(silhouettes)
    patch_width = fitting_width(silhouettes)
    silhouettes = [one for one in silhouettes if one.reach <= WIDEST_SHARE * patch_width]
    patches = normalise(silhouettes, patch_width)
    patches = np.concatenate([patches, patches[:, :, ::-1]])
    labels = _cluster(patches, poses, seed, restarts)
    members = [patches[labels == pose] for pose in range(poses)]
    means = np.stack([group.mean(axis=0) for group in members])
    variances = np.stack([group.var(axis=0) for group in members])
    counts = sum((_count_steps(silhouettes, side, poses) for side in np.split(labels, 2)), PRIOR_STEPS * _prior(means))
    transitions = (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
    return ShapeModel(kind, means, variances, transitions, patch_width)


def _filled_out(silhouettes: Sequence[Silhouette]) -> Sequence[Silhouette]:
    """Where people lean, as in a steep view, a few walks miss most angles. Turned copies stand in for them."""
    if len(silhouettes) >= FEW or (turn := statistics.mean(one.lean for one in silhouettes) / 2) < TURNS[0]:
        return silhouettes
    return [*silhouettes, *(one.turned(side * min(turn, TURNS[1])) for one in silhouettes for side in (-1, 1))]


def _cluster(patches: Patches, poses: int, seed: int, restarts: int) -> Labels:
    # Half the resolution tells poses apart as well, in a quarter of the time.
    coarse = sum(patches[:, row::2, column::2] for row in (0, 1) for column in (0, 1))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = KMeans(poses, n_init=restarts, random_state=seed).fit_predict(np.reshape(coarse, (len(patches), -1)))
    if (found := len(np.unique(labels))) < poses:
        raise InputError(f"the silhouettes are too alike for {poses} poses: use --poses {found}, or add other ones")
    spreads = [patches[labels == pose].mean(axis=0).max(axis=0).sum() for pose in range(poses)]
    ranks: Labels = np.argsort(np.argsort(spreads, kind="stable"))[labels]
    return ranks


def _prior(means: Patches) -> NDArray[np.float64]:
    """A pose mostly stays, and otherwise moves to one like it."""
    if len(means) == 1:
        return np.ones((1, 1))
    distances = np.square(means[:, None] - means[None]).sum(axis=(2, 3), dtype=np.float64)
    np.fill_diagonal(distances, np.inf)
    moves = 1 / (distances + 1)
    prior: NDArray[np.float64] = (1 - PRIOR_STAY) * moves / moves.sum(axis=1, keepdims=True)
    np.fill_diagonal(prior, PRIOR_STAY)
    return prior


def _count_steps(silhouettes: Sequence[Silhouette], labels: Labels, poses: int) -> NDArray[np.float64]:
    counts = np.zeros((poses, poses))
    steps = sorted(
        (one.walk, one.seconds, pose) for one, pose in zip(silhouettes, labels, strict=True) if one.walk is not None
    )
    for (walk, seconds, pose), (next_walk, next_seconds, next_pose) in itertools.pairwise(steps):
        if walk == next_walk and 0 < (gap := next_seconds - seconds) <= LONGEST_STEP_SECONDS:
            # A longer gap stands for several steps, of which one made the change.
            counts[pose, pose] += max(gap / STEP_SECONDS - 1, 0)
            counts[pose, next_pose] += 1
    return counts
