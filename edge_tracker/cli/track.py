"""`edge-tracker track`: a video file in, events out."""

from __future__ import annotations

import argparse
import signal
import sys
from pathlib import Path

from edge_tracker.errors import InputError


def add_recording_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "video", type=Path, metavar="VIDEO", help="a file, a folder of images or a MOTChallenge sequence"
    )
    parser.add_argument(
        "--fps", type=float, metavar="N", help="the frame rate, for images or in place of the file's own"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_recording_arguments(parser)
    parser.add_argument("--shape", help="upright (the default), overhead, vehicle, or the file of a trained model")
    parser.add_argument("--moving-camera", action="store_true", help="the camera pans or flies")
    parser.add_argument("--config", type=Path, metavar="FILE", help="take zones, lines and masks from this config")
    parser.add_argument("--mot", type=Path, metavar="FILE", help="write the tracks in MOTChallenge format")
    parser.add_argument("--render", type=Path, metavar="FILE", help="write a small video that shows the tracks")
    parser.add_argument("--state", type=Path, metavar="DIR", help="keep the learned scene and the totals here")
    parser.add_argument(
        "--start",
        metavar="TIME",
        help="when it was recorded, such as 2027-01-04T09:00; with --state, fills the history",
    )


def run(args: argparse.Namespace) -> None:
    from edge_tracker.counting import Layout
    from edge_tracker.history.periods import parse_time
    from edge_tracker.pipeline import Pipeline
    from edge_tracker.service.replay import Keeping, replay
    from edge_tracker.sources.recording import open_recording

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwinds, so no draft is left behind
    _refuse_overwriting(args)
    layout, shape, moving_camera, rotate = Layout(), "upright", False, 0
    start = None if args.start is None else parse_time(args.start, "--start", exact=True)
    keeping = Keeping(args.state) if args.state else None
    if args.config:
        from edge_tracker.config import load_config  # pydantic is slow to load

        config = load_config(args.config)
        layout, shape, moving_camera, rotate = config.layout, config.shape, config.moving_camera, config.camera.rotate
        keeping = Keeping(args.state, config.room.reset_at, config.retention) if args.state else None
    pipeline = Pipeline(layout, shape=args.shape or shape, moving_camera=args.moving_camera or moving_camera)
    with open_recording(args.video, rotate=rotate, fps=args.fps) as video:
        replay(
            video,
            pipeline,
            fps=video.fps,
            length=video.length,
            mot=args.mot,
            render=args.render,
            start=start,
            keeping=keeping,
        )


def _refuse_overwriting(args: argparse.Namespace) -> None:
    inputs = {"the video": args.video, "the config": args.config, "the shape model": args.shape}
    taken = {Path(path).resolve(): role for role, path in inputs.items() if path}
    for option, path in (("--mot", args.mot), ("--render", args.render)):
        if path and (role := taken.setdefault(path.resolve(), option)) != option:
            raise InputError(f"{option} {path} would overwrite {role}")
