"""`edge-tracker run`: the service."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, required=True, metavar="FILE", help="read again on SIGHUP")
    parser.add_argument(
        "--state",
        type=Path,
        metavar="DIR",
        help="keep the totals and the learned scene here (for a camera, the default is under ~/.local/state)",
    )


def run(args: argparse.Namespace) -> None:
    from edge_tracker.service.logs import Repeats
    from edge_tracker.service.supervisor import Supervisor

    for handler in logging.getLogger().handlers:
        handler.addFilter(Repeats())
    Supervisor(args.config).run(args.state)
