"""Rebuilds the built-in shape models: python -m tools.build_models FOLDER

FOLDER holds silhouettes of upright people, white on black. The other two models are drawn here.
"""

from __future__ import annotations

import argparse
import math
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.scenes import Camera, Person, Route, silhouette
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.training.folders import read_folder
from edge_tracker.training.poses import STEP_SECONDS, learn_model
from edge_tracker.training.silhouettes import Silhouette

MODELS = Path(__file__).parent.parent / "edge_tracker" / "models"
VEHICLE_ASPECT = 0.45
RESTARTS = 50
FURTHEST_OFF_AXIS = math.tan(math.radians(20))
STEPS = 6


def overhead_walks(count: int) -> Iterator[Silhouette]:
    """A few steps each of people of any heading, at and near the axis of a camera that looks straight down."""
    chance = random.Random(0)
    for walk in range(count):
        ceiling, speed = chance.uniform(2.7, 4.5), chance.uniform(0.3, 1.5)
        bearing, heading = chance.uniform(0, math.tau), chance.uniform(0, 360)
        off_axis = ceiling * FURTHEST_OFF_AXIS * chance.random()
        aim = off_axis * math.cos(bearing), off_axis * math.sin(bearing)
        camera = Camera(height=ceiling, tilt=90, field=130, aim=aim, turn=heading)
        route = Route((-speed, 0), start=-1 + STEPS * STEP_SECONDS / 2, speed=speed).to((speed, 0))
        person = Person(route, look=walk, height=chance.uniform(1.55, 1.9))
        # The drawn figure is slim. Coats, bags and a blurred outline widen a real one.
        coat = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (chance.randrange(9, 25, 2),) * 2)
        for seconds in (step * STEP_SECONDS for step in range(STEPS)):
            body = Silhouette.cut(silhouette(person, camera, seconds, (1200, 900))).mask
            yield Silhouette.cut(np.asarray(cv2.dilate(np.pad(body, len(coat)), coat)), walk, seconds)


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
        learn_model(read_folder(args.folder), kind="upright", poses=4, restarts=RESTARTS),
        learn_model(list(overhead_walks(400)), kind="overhead", poses=6, restarts=RESTARTS),
        vehicle_model(),
    ):
        (args.output / f"{model.kind}.npz").write_bytes(model.to_bytes())
        print(f"{model.kind}: {len(model.means)} poses, patch {model.patch_width} body heights wide")


if __name__ == "__main__":
    main()
