"""The config as the page reads and writes it."""

from __future__ import annotations

import codecs
import os
import tomllib
from importlib.util import find_spec
from pathlib import Path

from edge_tracker.config import Config, load_config, read_config_text, validate_config
from edge_tracker.errors import InputError
from edge_tracker.files import write_atomically

FIRST_CONFIG = "# Without an [mqtt] section, `edge-tracker run` prints its events.\n"


class ConfigFile:
    """It need not exist yet. It is read afresh each time, since the user may have it open in an editor too."""

    def __init__(self, path: Path) -> None:
        self.path = path
        folder = path.resolve().parent
        if not os.access(folder, os.W_OK):
            cause = "you may not write there; try sudo" if folder.is_dir() else "there is no such folder"
            raise InputError(f"config {path} could not be saved: {cause}")
        source = "picamera" if find_spec("picamera2") else "/dev/video0" if Path("/dev/video0").exists() else None
        self._text = f'{FIRST_CONFIG}\n[camera]\nsource = "{source}"\n' if source else FIRST_CONFIG

    def read(self) -> str:
        """A valid config. If the file has been deleted this is what it last held, so that saving brings it back."""
        if self.path.exists() and (text := read_config_text(self.path)) != self._text:
            load_config(self.path)
            self._text = text
        return self._text

    def load(self) -> Config:
        return validate_config(tomllib.loads(self.read()), self.path.parent)

    def write(self, text: str) -> None:
        """With the line ends and the byte order mark that the file has."""
        old = self.path.read_bytes() if self.path.exists() else b""
        data = text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
        mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
        # A new file is private because it may come to hold a password.
        write_atomically(self.path, mark + data, private=not self.path.exists())
        self._text = text

    def models(self) -> list[str]:
        """The trained shape models that lie beside it."""
        return sorted(path.name for path in self.path.parent.glob("*.npz") if path.name != "scene.npz")
