"""Rebuilds the verifier of upright people: python -m tools.build_verifier FOLDER

FOLDER holds silhouettes of upright people, white on black. Every example is made up from them; no footage is used.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from tqdm import tqdm

from edge_tracker.frame import Plane
from edge_tracker.kernels.body import GRID, Body
from edge_tracker.kernels.picture import Picture
from edge_tracker.scenes import Camera, Person, Route, silhouette
from edge_tracker.tracking.boxes import Bounds, iou
from edge_tracker.tracking.detection.verifier import MARGIN, Describer
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.perspective import Perspective
from edge_tracker.tracking.layers.shapes import ShapeModel
from edge_tracker.training.folders import read_folder
from edge_tracker.training.silhouettes import Silhouette
from tools.build_models import MODELS
from tools.mockups import Mockup, draw_people, draw_thing

SCENES = 36000
TREES, DEPTH = 160, 5
ROWS, COLUMNS = (side + 2 * MARGIN for side in GRID)
NO_BOX = 0, 0, 0, 0, 0


def box_pairs(chance: np.random.Generator) -> NDArray[np.uint8]:
    """What the trees may ask: how much of each side is seen, and sums and contrasts, mostly near the head."""
    half_across, half_down = COLUMNS // 2, ROWS // 2
    halves = (0, 0, half_across, ROWS), (half_across, 0, COLUMNS, ROWS), (0, 0, COLUMNS, half_down)
    pairs = [((1, *half), NO_BOX) for half in (*halves, (0, half_down, COLUMNS, ROWS), (0, 0, COLUMNS, ROWS))]
    while len(pairs) < 420:
        width, height = (int(math.exp(chance.uniform(math.log(2), math.log(most)))) for most in (13, 17))
        left = round(chance.normal(half_across, 5) - width / 2)
        top = round((chance.normal(10, 4) if chance.random() < 0.4 else chance.uniform(0, ROWS)) - height / 2)
        across, down = ((width, 0), (-width, 0), (0, height), (0, 0))[chance.integers(4)]
        both = np.array([(0, left, top, left + width, top + height)] * 2)
        both[1] += 0, across, down, across, down
        if (both >= 0).all() and (both <= (0, COLUMNS, ROWS, COLUMNS, ROWS)).all():
            pairs.append((tuple(both[0]), tuple(both[1]) if across or down else NO_BOX))
    return np.array(pairs, np.uint8)


def steep_views(chance: np.random.Generator) -> Iterator[Plane]:
    """Drawn walkers under a steep camera, who look short and lean outwards. Photographs hardly have them."""
    for look in range(600):
        tilt, turn = chance.uniform(40, 70), chance.uniform(-180, 180)
        aside = chance.uniform(-0.45, 0.45) * (height := chance.uniform(3, 6))
        aim = aside * math.cos(math.radians(turn)), aside * math.sin(math.radians(turn))
        camera = Camera(height=height, tilt=tilt, field=110, aim=aim, turn=turn)
        walker = Person(Route((-1, 0), start=-0.8).to((1, 0)), look=look)
        body = Silhouette.cut(silhouette(walker, camera, 0, (800, 600))).mask
        coat = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (1 + 2 * round(len(body) * chance.uniform(0, 0.04)),) * 2)
        yield Silhouette.cut(np.asarray(cv2.dilate(np.pad(body, len(coat)), coat))).mask


def _frame_edge(scene: Mockup) -> Plane:
    """What the camera sees: everything, or all but one side."""
    seen = np.full((scene.side // 2,) * 2, 255, np.uint8)
    if scene.sometimes(0.3):
        side = scene.chance.choice([0, 1, 2, 2, 3])
        reach = (scene.between(0.2, 0.6), scene.between(0, 0.3), scene.between(-0.15, 0.55), scene.between(0, 0.3))
        np.rot90(seen, side)[: round(scene.side / 4 - reach[side] * scene.unit / 2)] = 0
    return seen


def _guesses(scene: Mockup, fitter: Fitter) -> Iterator[Body]:
    """Bodies as the tracker would come by them: on the subject, on a part of it, and on all of a group."""
    subjects = scene.people or scene.things
    whole = (*np.min(subjects, axis=0)[:2], *np.max(subjects, axis=0)[2:])
    for index in range(5):
        left, top, right, bottom = whole if index == 2 else subjects[scene.chance.integers(len(subjects))]
        height = (bottom - top) * (scene.between(0.3, 1.6) if index > 2 else scene.between(0.88, 1.12))
        wander = 0.4 if index == 4 or (scene.things and index) else 0.08
        x = (left + right) / 2 + scene.between(-wander, wander) * (right - left)
        y = top + height / 2 + (index == 4) * scene.between(0, 1) * (bottom - top - height)
        if height >= 10:
            body = Body(fitter.poses[scene.chance.integers(len(fitter.poses))], x, y, height, scene.between(0.9, 1.4))
            fitter.place(
                body, [], int(scene.chance.integers(2, 7)), math.exp(scene.between(math.log(30), math.log(1500)))
            )
            yield body


def _match(body: Body, person: Bounds) -> float:
    found = body.bounds()
    # Arms and stride make the width of a true box a poor guide.
    middle, half = (person[0] + person[2]) / 2, (person[2] - person[0] + found[2] - found[0]) / 4
    return iou(found, (middle - half, person[1], middle + half, person[3]))


def examples(
    silhouettes: Sequence[Plane], describer: Describer, chance: np.random.Generator
) -> Iterator[tuple[NDArray[np.float32], bool]]:
    fitter = Fitter(ShapeModel.load("upright"), Picture(16, 16), Perspective(1))
    from_above = list(steep_views(chance))
    for _ in tqdm(range(SCENES), disable=None):
        scene = Mockup(chance, math.exp(chance.uniform(math.log(13), math.log(90))))
        if scene.sometimes(0.62):
            draw_people(scene, silhouettes, from_above)
        else:
            draw_thing(scene)
        seen, foreground = _frame_edge(scene), scene.foreground()
        fitter.picture = Picture(scene.side, scene.side)
        fitter.picture.seen = seen
        fitter.picture.load(foreground, foreground, seen, seen)
        for body in _guesses(scene, fitter):
            match = max((_match(body, person) for person in scene.people), default=0)
            if not 0.58 < match < 0.7:
                features = describer.describe(fitter.picture, body).copy()
                features[0] = min(features[0], 40)  # beyond this, size must say nothing
                yield features, match >= 0.7


def flatten(model: HistGradientBoostingClassifier) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
    """The model as complete trees stored by level. A leaf that comes early is repeated downwards."""
    questions = 2**DEPTH - 1
    asks, values = np.zeros((TREES, questions), np.int16), np.zeros((TREES, 2 * questions + 1), np.float32)
    for tree, (predictor,) in enumerate(model._predictors):
        nodes = [predictor.nodes[0]]
        for index in range(questions):
            node = nodes[index]
            asks[tree, index], values[tree, index] = node["feature_idx"], node["num_threshold"]
            nodes += [node if node["is_leaf"] else predictor.nodes[node[side]] for side in ("left", "right")]
        values[tree, questions:] = [node["value"] for node in nodes[questions:]]
    values[0, questions:] += model._baseline_prediction.item()
    return asks, values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=MODELS / "verifier.npz")
    args = parser.parse_args()
    chance = np.random.default_rng(0)
    boxes = box_pairs(chance)
    rows, labels = zip(*examples([one.mask for one in read_folder(args.folder)], Describer(boxes), chance), strict=True)
    features, truth, tested = np.array(rows), np.array(labels), len(rows) // 20
    model = HistGradientBoostingClassifier(
        learning_rate=0.2, max_iter=TREES, max_depth=DEPTH, max_leaf_nodes=None, min_samples_leaf=40,
        l2_regularization=20, max_features=0.25, max_bins=63, early_stopping=False, random_state=0,
    ).fit(features[tested:], truth[tested:])  # fmt: skip
    asks, values = flatten(model)
    np.savez_compressed(args.output, boxes=boxes, asks=asks, values=values)
    right = model.score(features[:tested], truth[:tested])
    print(f"{len(rows)} examples, {truth.mean():.0%} of them people; {right:.1%} right on those left out")


if __name__ == "__main__":
    main()
