"""The config as the page reads and writes it."""

from __future__ import annotations

import os
import tomllib
from importlib.util import find_spec
from pathlib import Path

from tomlkit.exceptions import TOMLKitError

from edge_tracker.config import MOST_BYTES, Config, load_config, read_config_text, validate_config
from edge_tracker.errors import InputError
from edge_tracker.files import write_atomically
from edge_tracker.setup.editing import edited
from edge_tracker.setup.form import Edit

FIRST_CONFIG = "# Without an [mqtt] section, `edge-tracker run` prints its events.\n"


class ConfigFile:
    """It need not exist yet. It is read afresh each time, since the user may have it open in an editor too."""

    def __init__(self, path: Path) -> None:
        self.path = path
        folder = path.resolve().parent
        if not os.access(folder, os.W_OK):
            cause = "you may not write there; try sudo" if folder.is_dir() else "there is no such folder"
            raise InputError(f"config {path} could not be saved: {cause}")

    def load(self) -> Config:
        return load_config(self.path) if self.path.exists() else self._validated(self._text())

    def preview(self, edit: Edit) -> tuple[str, Config]:
        """What saving would write, and what that means."""
        try:
            text = edited(self._text(), edit)
            return text, self._validated(text)
        except (tomllib.TOMLDecodeError, TOMLKitError, LookupError, TypeError, AttributeError):
            self.load()  # names the cause, if the file has been spoilt meanwhile
            raise InputError(f"{self.path} has changed in a way that clashes with this page; reload it") from None

    def write(self, text: str) -> None:
        # A new file is private because it may come to hold a password.
        write_atomically(self.path, text.encode(), private=not self.path.exists())

    def _text(self) -> str:
        if self.path.exists():
            return read_config_text(self.path)
        source = "picamera" if find_spec("picamera2") else "/dev/video0" if Path("/dev/video0").exists() else None
        return f'{FIRST_CONFIG}\n[camera]\nsource = "{source}"\n' if source else FIRST_CONFIG

    def _validated(self, text: str) -> Config:
        if len(text) > MOST_BYTES:
            raise InputError(f"the config would be larger than {MOST_BYTES >> 10} kB")
        return validate_config(tomllib.loads(text), self.path.parent)
