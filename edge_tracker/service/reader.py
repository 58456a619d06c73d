"""Validating the config in a short-lived process, since pydantic would hold 9 MB of the daemon's memory for good."""

from __future__ import annotations

import pickle
import subprocess
import sys
from pathlib import Path

from edge_tracker.errors import InputError
from edge_tracker.service.settings import Settings


def read_settings(path: Path) -> Settings:
    # Descriptors stay open for a config given as /dev/fd/N.
    child = subprocess.run([sys.executable, "-P", "-m", __name__, path], stdout=subprocess.PIPE, close_fds=False)
    if child.returncode:
        raise InputError(f"config {path}: reading it was interrupted")
    outcome: Settings | InputError = pickle.loads(child.stdout)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


if __name__ == "__main__":
    from edge_tracker.service.config import load_config

    try:
        pickle.dump(load_config(Path(sys.argv[1])).settings, sys.stdout.buffer)
    except InputError as error:
        pickle.dump(error, sys.stdout.buffer)
