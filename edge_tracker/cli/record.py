"""`edge-tracker record`: a clip from the camera, as the tracker sees it."""

from __future__ import annotations

import argparse
import signal
import threading
from contextlib import closing
from pathlib import Path

from edge_tracker.cli import add_config_argument
from edge_tracker.cli.cameras import add_camera_argument, chosen_config
from edge_tracker.errors import InputError

LONGEST_SECONDS = 86_400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_camera_argument(parser)
    add_config_argument(parser, "the config that names the camera")
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="a new file, such as hall.mp4")
    parser.add_argument(
        "--seconds", type=float, default=300, metavar="N", help="how long to record (default: 300); Ctrl-C ends early"
    )


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from edge_tracker.config import load_config
    from edge_tracker.sources.camera import connect
    from edge_tracker.sources.writer import record_video

    if not 0 < args.seconds <= LONGEST_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {LONGEST_SECONDS}, not {args.seconds:g}")
    if args.output.exists():
        raise InputError(f"--output {args.output} exists, and a recording cannot be made again: choose another name")
    source, stop = load_config(chosen_config(args)).source, threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    start, length = None, 0.0
    try:
        with (
            record_video(args.output, source.fps) as video,
            closing(connect(source)) as frames,
            tqdm(total=round(args.seconds), unit="s", leave=False, disable=None) as progress,
        ):
            for frame in frames:
                start = frame.seconds if start is None else start
                if frame.seconds - start >= args.seconds:
                    break
                video.write(frame)
                length = frame.seconds - start
                progress.update(int(length) - progress.n)
                if stop.is_set():
                    break
    except InputError as error:
        if start is None or not args.output.exists():
            raise
        raise InputError(f"{error}; the first {length:.0f} seconds are saved in {args.output}") from None
    print(f"Saved {length:.0f} seconds in {args.output}")
