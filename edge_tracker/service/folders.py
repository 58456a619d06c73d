"""Choosing the daemon's state folder when nobody names one."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from edge_tracker.config.names import slug
from edge_tracker.config.settings import Settings
from edge_tracker.errors import InputError
from edge_tracker.files import write_atomically
from edge_tracker.history.folders import own_folders
from edge_tracker.service.store import holding

CONFIG_NOTE = "config-path"
"""In a folder that is named after its device: the config that last used it, and so leads to it after a rename."""


def usual_state(settings: Settings, config: Path) -> Path | None:
    """A camera's totals are kept even if nobody said where. A replayed file must not add to them."""
    if named := os.environ.get("STATE_DIRECTORY"):
        return Path(named)
    if settings.source.kind == "file":
        return None
    folder, mark = own_folders() / slug(settings.name), os.fsencode(config.resolve())
    with suppress(OSError, InputError):  # the store reports what is wrong with the folder
        users = [note for note in own_folders().glob(f"*/{CONFIG_NOTE}") if note.read_bytes() == mark]
        if users and not folder.exists():
            with suppress(InputError), holding(users[0].parent):  # one that is in use is another device's
                users.pop(0).parent.rename(folder)
        if users != [folder / CONFIG_NOTE]:
            for note in users:
                note.unlink()
            folder.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(folder / CONFIG_NOTE, mark)
    return folder
