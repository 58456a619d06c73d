"""What a page would save. Its picture, its trial and the file all come from this, so they cannot disagree."""

from __future__ import annotations

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from edge_tracker.config import MOST_BYTES, Config, validate_config
from edge_tracker.counting import Layout
from edge_tracker.errors import InputError
from edge_tracker.setup.editing import Editor
from edge_tracker.setup.form import KINDS, Edit, Settings
from edge_tracker.setup.merging import merged
from edge_tracker.setup.toml_text import rewritten
from edge_tracker.tracking.layers.shapes import ShapeModel


class Proposal:
    def __init__(self, text: str, folder: Path, edit: Edit) -> None:
        self.basis = text, edit
        self._folder = folder
        values = tomllib.loads(text)
        config = validate_config(values, folder)
        self._editor = Editor(values, config, edit)
        self.saved = self._editor.saved
        self.room_takes_all = config.room.lines is None
        self.settings, self.clashes = merged(edit, self.saved)
        self.faults: dict[str, str] = {}
        """Why each refused part was refused. The trial goes without those, and nothing can be saved."""
        self._accepted = self._sift()
        self.config = self._config(self._accepted)
        try:
            self.shape = ShapeModel.load(self.config.shape)
        except InputError as error:
            self.faults["shape"], self.shape = str(error), ShapeModel.load("upright")

    @property
    def layout(self) -> Layout:
        """With ids for names, so that a count stays with its line and no other."""
        layout = self.config.layout

        def by_id(kind: str, named: Any) -> dict[str, Any]:
            ids = [key for key, marking in self._accepted.markings.items() if marking.kind == kind]
            return dict(zip(ids, named.values(), strict=True))

        return replace(layout, zones=by_id("zones", layout.zones), lines=by_id("lines", layout.lines), room_lines=None)

    def text(self) -> str:
        values = self._editor.values(self.settings)
        text = rewritten(self.basis[0], values, self._editor.moves(self.settings))
        if len(text) > MOST_BYTES:
            raise InputError(f"the config would be larger than {MOST_BYTES >> 10} kB")
        if validate_config(tomllib.loads(text), self._folder) != self.config:
            raise InputError("this config is laid out in a way that the page cannot change; edit it by hand")
        return text

    def _sift(self) -> Settings:
        """Make the changes one by one, so that each refusal has its culprit."""
        saved, wanted = self.saved.parts, self.settings.parts
        changed = [key for key in wanted if wanted[key] != saved.get(key)]
        parts = {key: saved[key] for key in wanted if key not in changed or key not in self.settings.markings}
        for key in changed:
            try:
                self._config(Settings.of_parts(parts | {key: wanted[key]}))
                parts[key] = wanted[key]
            except InputError as error:
                self.faults[key] = self._cause(key, str(error))
        return Settings.of_parts({key: parts[key] for key in wanted if key in parts})

    def _config(self, settings: Settings) -> Config:
        return validate_config(self._editor.values(settings), self._folder)

    def _cause(self, key: str, message: str) -> str:
        """Without the config's key, since it is shown beside the part itself."""
        name = re.escape(marking.name) if (marking := self.settings.markings.get(key)) else ""
        return re.sub(rf"^(({'|'.join(KINDS)})\.{name}(\.points)?|room\.\w+|camera\.source|{key}): ", "", message)
