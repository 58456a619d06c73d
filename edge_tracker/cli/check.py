"""`edge-tracker check`: does this config work?"""

from __future__ import annotations

import argparse
from pathlib import Path

from edge_tracker.cli import add_config_argument
from edge_tracker.cli.cameras import add_camera_argument, chosen_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_camera_argument(parser)
    add_config_argument(parser, "the config to try")
    parser.add_argument(
        "--picture", type=Path, metavar="FILE", help="draw the zones, lines and masks on a frame (.jpg or .png)"
    )


def run(args: argparse.Namespace) -> None:
    from edge_tracker.service.checkup import check

    check(chosen_config(args), args.picture)
