"""Starting the daemon, and starting it again when its config has changed."""

from __future__ import annotations

import logging
import os
import signal
from contextlib import nullcontext
from pathlib import Path

from edge_tracker.config import load_config
from edge_tracker.config.names import slug
from edge_tracker.config.settings import Settings
from edge_tracker.errors import InputError
from edge_tracker.service import systemd
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.mqtt.outbox import Outbox
from edge_tracker.service.store import Store
from edge_tracker.sources.camera import Camera
from edge_tracker.sources.video import VideoFile
from edge_tracker.tracking.shapes import ShapeModel

log = logging.getLogger(__name__)


class Supervisor:
    """SIGTERM and SIGINT stop the daemon. SIGHUP reloads the config, unless the new one is bad."""

    def __init__(self, config_path: Path) -> None:
        self._path = config_path
        self._stopping = self._reload_asked = False
        self._next: Settings | None = self._load()

    def run(self, state: Path | None) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "_stopping", True))
        signal.signal(signal.SIGHUP, lambda *_: setattr(self, "_reload_asked", True))
        outbox = Outbox()
        while (settings := self._next) and not self._stopping:
            self._next = None
            folder, camera = state or _usual_state(settings), Camera(settings.source, drawable=False)
            with Store(folder) if folder else nullcontext() as store:
                daemon = Daemon(settings, camera, store, outbox)
                log.info("tracking %s; state is %s", settings.source, f"kept in {folder}" if folder else "not kept")
                systemd.notify("READY=1")
                with camera:
                    daemon.run(self._should_stop)
        if outbox:
            log.warning("%d events never reached the broker", len(outbox))

    def _load(self) -> Settings:
        """With everything that could stop a daemon from starting tried beforehand."""
        settings = load_config(self._path).settings
        ShapeModel.load(settings.shape)
        if settings.source.kind == "file":
            with VideoFile(Path(settings.source.address)):
                pass
        return settings

    def _should_stop(self) -> bool:
        if self._reload_asked:
            self._reload_asked = False
            try:
                self._next = self._load()
                log.info("reloading %s", self._path)
            except InputError as error:
                log.error("%s; the config from before stays in use", error)
        return self._stopping or self._next is not None


def _usual_state(settings: Settings) -> Path | None:
    """A camera's totals are kept even if nobody said where. A replayed file must not add to them."""
    if folder := os.environ.get("STATE_DIRECTORY"):
        return Path(folder)
    if settings.source.kind == "file":
        return None
    home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(home, "edge-tracker", slug(settings.name))
