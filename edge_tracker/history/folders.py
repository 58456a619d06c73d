"""Where the state folder is when nobody names it."""

from __future__ import annotations

import os
from pathlib import Path

from edge_tracker.errors import InputError
from edge_tracker.history.database import JOURNAL
from edge_tracker.installed import INSTALLED_STATE


def own_folders() -> Path:
    """Holds a state folder for each device that this user has run by hand."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "edge-tracker")


def folder_to_read() -> Path:
    """The only one there is. Choosing among several could show another camera's counts."""
    if folder := os.environ.get("STATE_DIRECTORY"):
        return Path(folder)
    found = [INSTALLED_STATE] * INSTALLED_STATE.exists() + sorted(
        path.parent for path in own_folders().glob(f"*/{JOURNAL}")
    )
    if len(found) > 1:
        raise InputError(f"there are several state folders; choose one with --state: {', '.join(map(str, found))}")
    if not found:
        raise InputError("there is no history yet: the service has not run here; or name a folder with --state")
    return found[0]
