"""`edge-tracker report`: the history as one page."""

from __future__ import annotations

import argparse
from pathlib import Path

from edge_tracker.cli import add_state_argument
from edge_tracker.cli.cameras import add_camera_argument, chosen_state
from edge_tracker.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_camera_argument(parser)
    add_state_argument(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="the HTML file to write")


def run(args: argparse.Namespace) -> None:
    from edge_tracker.files import write_atomically
    from edge_tracker.history.report import report_html

    if args.output.is_file() and args.output.suffix.lower() not in (".html", ".htm") and args.output.stat().st_size:
        raise InputError(f"--output {args.output} would overwrite a file that is not a page; end the name in .html")
    write_atomically(args.output, report_html(chosen_state(args)).encode(errors="replace"))
