"""`edge-tracker run`: the service."""

from __future__ import annotations

import argparse
import logging
import os
from pathlib import Path

from edge_tracker.cli import complain
from edge_tracker.errors import InputError
from edge_tracker.service.loading import Loading
from edge_tracker.service.signals import Signals


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, required=True, metavar="FILE", help="read again on SIGHUP")
    parser.add_argument(
        "--state",
        type=Path,
        metavar="DIR",
        help="keep the journal and the learned scene here (for a camera, the default is under ~/.local/state)",
    )


def run(args: argparse.Namespace) -> int:
    signals = Signals()  # first, since loading the rest takes seconds on a Pi
    loading = Loading(args.config)  # on another core, meanwhile
    from edge_tracker.service.logs import ImpatientHandler
    from edge_tracker.service.supervisor import Supervisor

    logging.basicConfig(format="%(message)s", handlers=[ImpatientHandler()], force=True)
    try:
        supervisor = Supervisor(loading, signals)
    except InputError as error:
        complain(error)
        return os.EX_CONFIG  # tells systemd that starting again will not help
    except ChildProcessError:
        if not signals.stop:  # systemd stops every process of a unit
            raise
        return 0
    supervisor.run(args.state)
    return 0
