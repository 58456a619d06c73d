"""`edge-tracker demo`: the real tracker on a drawn scene."""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
from pathlib import Path

SIZE, RATE = (768, 576), 15
SIMULATED_DAYS, CROSSINGS_A_DAY = 35, 400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--render",
        type=Path,
        default=Path("demo.mp4"),
        metavar="FILE",
        help="the video to write, with a report beside it (default: demo.mp4)",
    )


def run(args: argparse.Namespace) -> None:
    from av import VideoFrame

    from edge_tracker.counting import Layout, Line, Zone
    from edge_tracker.files import write_atomically
    from edge_tracker.history.journal import Journal
    from edge_tracker.history.report import report_html
    from edge_tracker.history.simulation import simulate
    from edge_tracker.pipeline import Pipeline
    from edge_tracker.scenes import lobby
    from edge_tracker.service.replay import Keeping, replay
    from edge_tracker.sources.pictures import Converter

    layout = Layout(
        zones={"waiting": Zone([(0.63, 0.5), (0.86, 0.5), (0.95, 0.68), (0.66, 0.68)])},
        lines={"hall": Line([(0.45, 0.78), (0.47, 0.3)])},
    )
    scene, converter, pipeline = lobby(), Converter(), Pipeline(layout)
    frames = (
        converter.convert(VideoFrame.from_ndarray(shot.image, "bgr24"), shot.seconds)
        for shot in scene.shots(SIZE, RATE)
    )
    start, report = time.time() - scene.seconds, args.render.with_suffix(".html")
    with tempfile.TemporaryDirectory() as scratch:
        with Journal(state := Path(scratch)) as journal:  # the scene alone would leave the report's charts empty
            simulate(journal, layout, start - SIMULATED_DAYS * 86_400, start, CROSSINGS_A_DAY)
        length = round(scene.seconds * RATE)
        replay(frames, pipeline, fps=RATE, length=length, render=args.render, start=start, keeping=Keeping(state))
        write_atomically(report, report_html(state, title="Demo: a simulated shop").encode())
    counted = pipeline.counter.totals.of("hall")
    print(f"Counted {counted['in']} in and {counted['out']} out. Watch {args.render}", file=sys.stderr)
    print(f"Open {report} for a report on this scene and five simulated weeks before it.", file=sys.stderr)
