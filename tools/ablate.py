"""Runs edge-tracker with one part switched off: python -m tools.ablate PART track VIDEO --mot FILE

The switches reach into the engine from here, so that the product needs no options for them.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

import numpy as np

from edge_tracker import cli
from edge_tracker.kernels import smoothing
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.patch import Patch
from edge_tracker.kernels.picture import Picture
from edge_tracker.tracking import fitting, judge
from edge_tracker.tracking.perspective import Perspective


class LonePatch(Patch):
    """Every layer is fitted as if it had the picture to itself. New ones still start only on free foreground."""

    def sample(self, picture: Picture, body: Body, others: list[Body], *margins: int) -> None:
        super().sample(picture, body, [other for other in others if other.rank > body.rank], *margins)


PARTS: dict[str, Callable[[], AbstractContextManager[Any]]] = {
    "appearance": lambda: patch.multiple(fitting, LOOK_WEIGHT=0, ALPHAS=(0, 0)),
    "layers": lambda: patch.object(fitting, "Patch", LonePatch),
    "smoothing": lambda: patch.object(smoothing, "smooth", lambda source, out: np.copyto(out, source)),
    "perspective": lambda: patch.object(Perspective, "add", lambda *_: None),
    "verifier": lambda: patch.object(judge, "Verifier", lambda poses: None),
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
