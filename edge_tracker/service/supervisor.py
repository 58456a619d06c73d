"""Starting the daemon, and handing it a changed config."""

from __future__ import annotations

import logging
from pathlib import Path

from edge_tracker.config import load_config
from edge_tracker.config.settings import Settings
from edge_tracker.errors import InputError
from edge_tracker.service import systemd
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.folders import usual_state
from edge_tracker.service.signals import Signals
from edge_tracker.service.store import Store
from edge_tracker.sources.camera import Camera
from edge_tracker.sources.video import VideoFile
from edge_tracker.tracking.layers.shapes import BUILT_IN, ShapeModel

log = logging.getLogger(__name__)


class Supervisor:
    """A reload starts a new daemon only if the camera or the tracker changes, and keeps the old config if need be."""

    def __init__(self, config_path: Path, signals: Signals) -> None:
        self._path, self._signals = config_path, signals
        self._settings, self._sight = self._load()
        self._restarting = True

    def run(self, state: Path | None) -> None:
        while self._restarting and not self._signals.stop:
            self._restarting, settings = False, self._settings
            folder, camera = state or usual_state(settings, self._path), Camera(settings.source, drawable=False)
            with Store(folder) as store:
                self._daemon = Daemon(settings, camera, store)
                log.info("tracking %s; state is %s", settings.source, f"kept in {folder}" if folder else "not kept")
                systemd.notify("READY=1")
                with camera:
                    self._daemon.run(self._should_stop)
                record = store.journal.record
                if waiting := record.last_number - record.delivered:
                    kept = folder and not store.journal.failure
                    log.warning("%d events %s", waiting, "wait for the next start" if kept else "were never delivered")

    def _load(self) -> tuple[Settings, object]:
        """The settings, and all in them that camera and tracker depend on. What could stop a start is tried first."""
        settings = load_config(self._path).settings
        ShapeModel.load(settings.shape)
        if settings.source.kind == "file":
            with VideoFile(Path(settings.source.address)):
                pass
        trained_at = None if settings.shape in BUILT_IN else Path(settings.shape).stat().st_mtime_ns
        return settings, (settings.source, settings.shape, trained_at, settings.moving_camera)

    def _should_stop(self) -> bool:
        if self._signals.reload:
            self._signals.reload = False
            self._reload()
        return self._signals.stop or self._restarting

    def _reload(self) -> None:
        try:
            self._settings, sight = self._load()
        except InputError as error:
            log.error("%s; the config from before stays in use", error)
            return
        log.info("reloading %s", self._path)
        self._restarting, self._sight = sight != self._sight, sight
        if not self._restarting:
            self._daemon.reconfigure(self._settings)
