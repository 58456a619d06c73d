"""Tracks MOTChallenge sequences and scores them with TrackEval: make evaluate FOLDER=MOT17/train

FOLDER is one sequence or a folder of them. Each has seqinfo.ini, gt/gt.txt and a folder of images.
"""

from __future__ import annotations

import argparse
import configparser
import contextlib
import io
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from trackeval.datasets import MotChallenge2DBox
from trackeval.metrics import CLEAR, HOTA, Identity
from trackeval.utils import TrackEvalException

from edge_tracker.counting import Layout
from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.service.replay import replay

METRICS = HOTA(), CLEAR({"PRINT_CONFIG": False}), Identity({"PRINT_CONFIG": False})
ROW = "{:<28}{:>7}{:>7}{:>7}{:>10}"

Scores = list[dict[str, Any]]
"""TrackEval's fields, for each of METRICS."""


def track(sequence: Path, tracks: Path, pipeline: Pipeline) -> None:
    info = configparser.ConfigParser(interpolation=None)
    info.read(sequence / "seqinfo.ini", "utf-8-sig")
    fps = info.getfloat("Sequence", "frameRate")
    folder = sequence / info.get("Sequence", "imDir", fallback="img1")
    images = folder.glob("[0-9]*" + info.get("Sequence", "imExt", fallback=".jpg"))
    paths = sorted(images, key=lambda path: int(path.stem))
    if len(paths) != (length := info.getint("Sequence", "seqLength")) or fps <= 0:
        raise InputError(f"{folder} has {len(paths)} images, and seqinfo.ini says {length} at {fps} a second")

    def frames() -> Iterator[Frame]:
        for number, path in enumerate(paths):
            if (image := cv2.imread(str(path))) is None:
                raise InputError(f"{path} is not a readable image")
            yield Frame.from_bgr(np.asarray(image), number / fps)

    with contextlib.redirect_stdout(io.StringIO()):
        replay(frames(), pipeline, fps=fps, length=length, mot=tracks)


def score(sequence: Path, tracks: Path) -> Scores:
    """`tracks` is named after the sequence."""
    # MOT15's truth has ten columns and no classes. Later ones have nine, and classes that excuse some boxes.
    with (sequence / "gt" / "gt.txt").open() as truth:
        has_classes = truth.readline().count(",") == 8
    dataset = MotChallenge2DBox(
        {
            "GT_FOLDER": str(sequence.parent),
            "SEQ_INFO": {sequence.name: None},
            "TRACKERS_FOLDER": str(tracks.parent),
            "TRACKERS_TO_EVAL": [""],
            "TRACKER_SUB_FOLDER": "",
            "BENCHMARK": "MOT20" if sequence.name.startswith("MOT20") else "MOT17" if has_classes else "MOT15",
            "SKIP_SPLIT_FOL": True,
            "PRINT_CONFIG": False,
        }
    )
    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("", sequence.name), "pedestrian")
    return [metric.eval_sequence(data) for metric in METRICS]


def row(name: str, scores: Scores) -> str:
    hota, clear, identity = scores
    percentages = (f"{100 * share:.1f}" for share in (hota["HOTA"].mean(), clear["MOTA"], identity["IDF1"]))
    return ROW.format(name, *percentages, int(clear["IDSW"]))


def evaluate(folder: Path, *, shape: str, moving_camera: bool) -> Iterator[str]:
    """The lines of a table."""
    sequences = sorted(truth.parent.parent for truth in folder.absolute().glob("**/gt/gt.txt"))
    if not sequences:
        raise InputError(f"{folder} holds no sequence with a gt/gt.txt")
    yield ROW.format("", "HOTA", "MOTA", "IDF1", "Switches")
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        for sequence in sequences:
            tracks = Path(scratch, f"{sequence.name}.txt")
            track(sequence, tracks, Pipeline(Layout(), shape=shape, moving_camera=moving_camera))
            results[sequence] = score(sequence, tracks)
            yield row(sequence.name, results[sequence])
    by_metric = ({name: scores[index] for name, scores in results.items()} for index in range(len(METRICS)))
    yield row("Combined", [metric.combine_sequences(each) for metric, each in zip(METRICS, by_metric, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--shape", default="upright")
    parser.add_argument("--moving-camera", action="store_true")
    args = parser.parse_args()
    try:
        for line in evaluate(args.folder, shape=args.shape, moving_camera=args.moving_camera):
            print(line, flush=True)
    except (ValueError, OSError, configparser.Error, TrackEvalException) as error:
        sys.exit(f"evaluate: {' '.join(str(error).splitlines())}")


if __name__ == "__main__":
    main()
