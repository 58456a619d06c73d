"""`edge-tracker audit`: a recording and a person's own count in, the disagreements out."""

from __future__ import annotations

import argparse
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from edge_tracker.cli import add_config_argument
from edge_tracker.cli.track import add_recording_arguments
from edge_tracker.errors import InputError

if TYPE_CHECKING:
    from edge_tracker.audit.crossings import Crossing

MOST_TOLERANCE = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_recording_arguments(parser)
    add_config_argument(parser, "the config with the lines")
    parser.add_argument(
        "--counts", type=Path, required=True, metavar="FILE", help="your count, as CSV: seconds, line, direction"
    )
    parser.add_argument(
        "--tolerance", type=float, default=2, metavar="SECONDS", help="how far off your times may be (default: 2)"
    )
    parser.add_argument(
        "--clips", type=Path, metavar="DIR", help="the folder for video of the disagreements (default: VIDEO-audit)"
    )


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from edge_tracker.audit.clips import write_clips
    from edge_tracker.audit.crossings import Score, compare
    from edge_tracker.audit.sheet import read_counts
    from edge_tracker.audit.summary import listing, summary
    from edge_tracker.audit.viewing import watch
    from edge_tracker.config import load_config
    from edge_tracker.pipeline import Pipeline
    from edge_tracker.sources.recording import open_recording

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, so no draft is left behind
    if not 0 < args.tolerance <= MOST_TOLERANCE:
        raise InputError(f"--tolerance must be above 0 and at most {MOST_TOLERANCE}, not {args.tolerance:g}")
    folder = args.clips or Path(f"{args.video.resolve().stem}-audit")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--clips {folder}: it is not a folder")
    config = load_config(args.config)
    layout = config.layout
    if not layout.lines:
        raise InputError(f"config {args.config}: it has no line to audit")
    rows = read_counts(args.counts, layout.lines)
    pipeline = Pipeline(layout, shape=config.shape, moving_camera=config.moving_camera)
    with open_recording(args.video, rotate=config.camera.rotate, fps=args.fps) as video:
        viewing = watch(tqdm(video, total=video.length, unit="frame", leave=False, disable=None), pipeline)
    _refuse_later_than(viewing.seconds, rows, args)
    noted = list(rows.values())
    turned = [one._replace(direction="out" if one.direction == "in" else "in") for one in noted]
    scores, reversed_scores = (compare(own, viewing.crossings, layout.lines, args.tolerance) for own in (noted, turned))
    print(*summary(scores, reversed_scores, viewing.blind_seconds), sep="\n", flush=True)
    if disputes := sum(scores.values(), Score()).disagreements:
        folder.mkdir(parents=True, exist_ok=True)
        with open_recording(args.video, rotate=config.camera.rotate, fps=args.fps) as video:
            clips = write_clips(video, video.fps, viewing, layout, disputes, folder)
        print("", *listing(disputes, clips), sep="\n")


def _refuse_later_than(end: float, rows: dict[int, Crossing], args: argparse.Namespace) -> None:
    for number, crossing in rows.items():
        if crossing.seconds > end + args.tolerance:
            hint = "" if crossing.seconds % 60 else "; a spreadsheet turns 1:23 into 01:23:00, so type 0:01:23 or 83"
            cause = f"{crossing.seconds:g} s is after the video's end at {end:.0f} s"
            raise InputError(f"counts {args.counts}: row {number}: {cause}{hint}")
