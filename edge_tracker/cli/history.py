"""`edge-tracker history`: the counts, or the events, as CSV."""

from __future__ import annotations

import argparse
import io
import os
import stat
import sys

from edge_tracker.cli import add_state_argument
from edge_tracker.cli.cameras import add_camera_argument, chosen_state
from edge_tracker.errors import InputError
from edge_tracker.history.periods import SECONDS, parse_time


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_camera_argument(parser)
    add_state_argument(parser)
    times = "such as 2027-01-04T09:00, 2027-01-04, 14:05, today or yesterday"
    parser.add_argument("--from", dest="since", metavar="TIME", help=f"{times} (default: the start of the history)")
    parser.add_argument("--to", dest="until", metavar="TIME", help="not included (default: the end of the history)")
    parser.add_argument("--by", choices=SECONDS, default="hour", help="the period of a row (default: hour)")
    parser.add_argument("--events", action="store_true", help="list every event, change of status, command and restart")


def run(args: argparse.Namespace) -> None:
    from edge_tracker.history.export import write_counts, write_events
    from edge_tracker.history.folders import folder_to_read
    from edge_tracker.history.queries import History

    since = None if args.since is None else parse_time(args.since, "--from")
    until = None if args.until is None else parse_time(args.until, "--to")
    if since is not None and until is not None and since >= until:
        raise InputError(
            f"--to {args.until} must be later than --from {args.since}; a date means the start of that day"
        )
    with History(chosen_state(args) or folder_to_read()) as history:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Excel needs the mark to read accents; a program at the end of a pipe is better off without.
            marked = not all(name.isascii() for name in history.names) and _goes_to_a_file()
            sys.stdout.reconfigure(encoding="utf-8-sig" if marked else "utf-8", errors="replace")
        if args.events:
            write_events(history, sys.stdout, since, until)
        else:
            write_counts(history, sys.stdout, args.by, since, until)


def _goes_to_a_file() -> bool:
    return sys.stdout is sys.__stdout__ and stat.S_ISREG(os.fstat(1).st_mode)
