"""Sharing the camera and the config with the installed service."""

from __future__ import annotations

import logging
import shutil
import subprocess
from pathlib import Path
from typing import Self

from edge_tracker.config import Config
from edge_tracker.errors import InputError
from edge_tracker.installed import installed_in

log = logging.getLogger(__name__)


class Handover:
    """A Pi or USB camera serves one program at a time, so the service pauses while the page needs its camera."""

    def __init__(self, path: Path, config: Config) -> None:
        camera = installed_in(path.parent) or installed_in(path.resolve().parent)
        self.installed = camera if camera and path.resolve() == camera.config.resolve() else None
        self._unit = self.installed.unit if self.installed else ""
        self._running = bool(self.installed) and bool(shutil.which("systemctl")) and _systemctl("is-active", self._unit)
        self.pauses = self._running and bool(config.camera.source) and config.source.kind in ("picamera", "usb")

    def __enter__(self) -> Self:
        if self.pauses:
            if not _systemctl("stop", self._unit):
                raise InputError("the service holds the camera and could not be paused; try sudo")
            log.info("The service is paused, and starts again when you finish.")
        return self

    def __exit__(self, *_: object) -> None:
        if self.pauses and not _systemctl("start", self._unit):
            raise InputError(f"the service did not start again; see: journalctl -u {self._unit}")

    def announce_save(self) -> str:
        """Have the service take up the saved config, and say what became of that."""
        if self.pauses:
            return "Saved. The service starts again with it when you finish."
        if not self._running:
            return "Saved. Start or reload edge-tracker run to use it."
        if _systemctl("reload", self._unit):
            return "Saved. The service has reloaded it."
        return f"Saved, but the service did not reload it. Run: sudo systemctl restart {self._unit}"


def _systemctl(verb: str, unit: str) -> bool:
    # In a session of its own, so that a second Ctrl-C or a closed terminal cannot cut it short.
    command = ["systemctl", "--no-ask-password", verb, unit]
    return subprocess.run(command, capture_output=True, start_new_session=True).returncode == 0
