"""`edge-tracker demo`: the real tracker on a drawn scene."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

SIZE, RATE = (768, 576), 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--render", type=Path, default=Path("demo.mp4"), metavar="FILE", help="the video to write (default: demo.mp4)"
    )


def run(args: argparse.Namespace) -> None:
    from av import VideoFrame

    from edge_tracker.counting import Layout, Line, Zone
    from edge_tracker.pipeline import Pipeline
    from edge_tracker.scenes import lobby
    from edge_tracker.service.replay import replay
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
    replay(frames, pipeline, fps=RATE, length=round(scene.seconds * RATE), render=args.render)
    counted = pipeline.counter.totals.of("hall")
    print(f"Counted {counted['in']} in and {counted['out']} out. Watch {args.render}", file=sys.stderr)
