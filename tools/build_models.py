"""Rebuilds the built-in shape models: python -m tools.build_models FOLDER

FOLDER holds silhouettes of upright people, white on black. The other two models are drawn here.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.tracking.shapes import ShapeModel
from edge_tracker.training.folders import read_folder
from edge_tracker.training.poses import learn_model
from edge_tracker.training.silhouettes import Silhouette
from tools.overhead_figures import draw_walks

MODELS = Path(__file__).parent.parent / "edge_tracker" / "models"
VEHICLE_ASPECT = 0.45


def vehicle_model() -> ShapeModel:
    """Tao's prior: an ellipse with a soft edge. The tracker adapts its axes."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, round(200 * side)) for side in (1, VEHICLE_ASPECT)), indexing="ij")
    ellipse = Silhouette((np.hypot(down, across) <= 1).astype(np.uint8) * np.uint8(255))
    sharp = learn_model([ellipse], kind="vehicle", poses=1)
    means = np.clip(cv2.GaussianBlur(sharp.means[0], (0, 0), 1.0), 0, 1).astype(np.float32)[None]
    return ShapeModel("vehicle", means, means * (1 - means), sharp.transitions, sharp.patch_width)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=MODELS, help="folder for the models (default: the package's)")
    args = parser.parse_args()
    for model in (
        learn_model(read_folder(args.folder), kind="upright", poses=4),
        learn_model(list(draw_walks(300)), kind="overhead", poses=6),
        vehicle_model(),
    ):
        (args.output / f"{model.kind}.npz").write_bytes(model.to_bytes())
        print(f"{model.kind}: {len(model.means)} poses, patch {model.patch_width} body heights wide")


if __name__ == "__main__":
    main()
