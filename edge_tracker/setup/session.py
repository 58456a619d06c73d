"""What the page can ask for."""

from __future__ import annotations

import math
import threading
import time
from typing import Any, Self

from edge_tracker.config import Config
from edge_tracker.config.names import default_name
from edge_tracker.errors import InputError
from edge_tracker.service.mqtt.broker import try_login
from edge_tracker.setup.config_file import ConfigFile
from edge_tracker.setup.form import Edit, Settings
from edge_tracker.setup.handover import Handover
from edge_tracker.setup.live import Live

FORGOTTEN_SECONDS = 15 * 60


class Session:
    def __init__(self, file: ConfigFile, config: Config, handover: Handover) -> None:
        self._file, self._handover = file, handover
        self.live = Live(config)
        self._finished = False
        self.visited_at = time.monotonic()
        self._editing = threading.Lock()

    def __enter__(self) -> Self:
        self.live.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._editing:
            self.live.stop()

    def wait(self) -> None:
        """Until the user finishes, or has left the page for so long that a paused service should count again."""
        patience = FORGOTTEN_SECONDS if self._handover.pauses else math.inf
        while not self._finished and time.monotonic() - self.visited_at < patience:
            time.sleep(0.2)

    def finish(self) -> None:
        self._finished = True

    def saved(self) -> dict[str, Any]:
        return {
            "settings": Settings.of(self._file.load()).model_dump(),
            "default_name": default_name(),
            "path": str(self._file.path),
            "exists": self._file.path.exists(),
            "paused": self._handover.pauses,
        }

    def try_out(self, edit: Edit) -> None:
        with self._editing:
            self._use(self._file.preview(edit)[1])

    def try_broker(self, edit: Edit) -> dict[str, str | None]:
        """One that cannot be reached may be saved all the same: it may only be switched off."""
        if not (section := self._file.preview(edit)[1].mqtt):
            return {"broker": None, "problem": None}
        try:
            try_login(section.broker)
        except InputError as error:
            return {"broker": str(section.broker), "problem": str(error)}
        return {"broker": str(section.broker), "problem": None}

    def save(self, edit: Edit) -> dict[str, Any]:
        with self._editing:
            text, config = self._file.preview(edit)
            self._use(config)
            self._file.write(text)
            return self.saved() | {"message": self._handover.announce_save()}

    def _use(self, config: Config) -> None:
        if not self.live.adopt(config):
            successor = Live(config)  # first, since a bad shape model must leave the old one running
            self.live.stop()
            self.live = successor
            successor.start()
