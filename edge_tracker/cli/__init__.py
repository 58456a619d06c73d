"""The `edge-tracker` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from edge_tracker import __version__
from edge_tracker.errors import InputError
from edge_tracker.service import INSTALLED_CONFIG

COMMANDS = {
    "demo": "track a drawn scene and leave a video to watch",
    "track": "track a video file and print its events",
    "setup": "aim the camera and draw zones and lines in a browser",
    "check": "check a config, and try its camera and broker",
    "run": "track a camera and publish over MQTT, until stopped",
    "history": "print the counts by minute, hour, day or week as CSV",
    "report": "write the counts as a page with charts",
    "record": "save a clip from the camera",
    "audit": "compare the count of a recording with your own",
    "train": "learn a shape model from videos or silhouettes",
    "bench": "measure the tracker's speed on this device",
}
# The pictures are small: more threads would only burn CPU time waiting for one another.
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def main(argv: Sequence[str] | None = None) -> int:
    for variable in THREAD_LIMITS:
        os.environ.setdefault(variable, "1")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("edge_tracker").setLevel(logging.INFO)
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        return int(args.run(args) or 0)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would fail too
        return 128 + signal.SIGPIPE
    except (InputError, OSError) as error:
        complain(error)
        return 1


def complain(error: Exception) -> None:
    print("edge-tracker:", *str(error).splitlines(), file=sys.stderr)


def add_config_argument(parser: argparse.ArgumentParser, meaning: str) -> None:
    summary = f"{meaning} (default: the service's, {INSTALLED_CONFIG})"
    parser.add_argument("--config", type=Path, default=INSTALLED_CONFIG, metavar="FILE", help=summary)


def add_state_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--state", type=Path, metavar="DIR", help="the state folder to read (default: the service's)")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="edge-tracker", description="People tracks, occupancy and counts over MQTT from one camera."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in argv[:1]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)
