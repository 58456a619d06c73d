"""Runs edge-tracker with one part switched off: python -m tools.ablate PART track VIDEO --mot FILE

The switches reach into the engine from here, so that the product needs no options for them.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from edge_tracker import cli
from edge_tracker.kernels import smoothing
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture
from edge_tracker.tracking import identity
from edge_tracker.tracking.detection import silhouette
from edge_tracker.tracking.layers import fitting
from edge_tracker.tracking.layers.perspective import Perspective
from edge_tracker.tracking.layers.shapes import ShapeModel


class LonePatch(Patch):
    """Every layer is fitted as if it had the picture to itself. New ones still start only on free foreground."""

    def sample(self, picture: Picture, body: Body, others: list[Body], *margins: int) -> None:
        super().sample(picture, body, [other for other in others if other.rank > body.rank], *margins)


@contextmanager
def shape_alone() -> Iterator[None]:
    """No appearance in the fit, and no colours in knowing people again."""
    with patch.multiple(fitting, LOOK_WEIGHT=0, ALPHAS=(0, 0)), patch.object(identity, "look_distance", lambda *_: 0):
        yield


@contextmanager
def without_network() -> Iterator[None]:
    load = ShapeModel.load
    with patch.object(ShapeModel, "load", lambda shape: replace(load(shape), people=False)):
        yield


PARTS: dict[str, Callable[[], AbstractContextManager[Any]]] = {
    "appearance": shape_alone,
    "network": without_network,
    "layers": lambda: patch.object(fitting, "Patch", LonePatch),
    "smoothing": lambda: patch.object(smoothing, "smooth", lambda source, out, _: np.copyto(out, source)),
    "perspective": lambda: patch.object(Perspective, "add", lambda *_: None),
    "verifier": lambda: patch.object(silhouette, "Verifier", lambda poses: None),
    "automatic-alpha": lambda: patch.object(fitting, "ALPHAS", (20, 20)),
    "transitions": lambda: patch.object(fitting, "TRANSITION_WEIGHT", 0),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    with PARTS[args.part]():
        sys.exit(cli.main(args.command))


if __name__ == "__main__":
    main()
