"""Starting the daemon, and handing it a changed config."""

from __future__ import annotations

import logging
from pathlib import Path

from edge_tracker.errors import InputError
from edge_tracker.service import systemd
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.folders import usual_state
from edge_tracker.service.loading import Loading
from edge_tracker.service.signals import Signals
from edge_tracker.service.store import Store
from edge_tracker.sources.camera import Camera

log = logging.getLogger(__name__)


class Supervisor:
    """A reload starts a new daemon only if the camera or the tracker changes, and keeps the old config if need be."""

    def __init__(self, loading: Loading, signals: Signals) -> None:
        self._path, self._signals = loading.path, signals
        self._settings, self._sight = loading.result()
        self._loading: Loading | None = None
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
        if self._loading:
            self._loading.abandon()

    def _should_stop(self) -> bool:
        if self._loading and self._loading.done:
            loading, self._loading = self._loading, None
            self._reload(loading)
        if self._signals.reload and not self._loading:
            self._signals.reload = False
            try:
                self._loading = Loading(self._path)
            except OSError as error:
                log.error("cannot read %s again: %s", self._path, error.strerror)
        return self._signals.stop or self._restarting

    def _reload(self, loading: Loading) -> None:
        try:
            self._settings, sight = loading.result()
        except (InputError, OSError) as error:
            log.error("%s; the config from before stays in use", error)
            return
        log.info("reloading %s", self._path)
        self._restarting, self._sight = sight != self._sight, sight
        if not self._restarting:
            self._daemon.reconfigure(self._settings)
