"""Saving the daemon's state, and counting on when the disk refuses."""

from __future__ import annotations

from collections.abc import Callable

from edge_tracker import Tracker
from edge_tracker.errors import InputError
from edge_tracker.service.health import Health
from edge_tracker.service.store import Record, Store

SCENE_SECONDS = 3600.0


class Keeper:
    """Without a store it keeps nothing."""

    def __init__(self, store: Store | None, tracker: Tracker, health: Health, now: float) -> None:
        self._store, self._tracker, self._health = store, tracker, health
        self._scene_saved_at = now
        self.record = store.load_record() if store else Record()
        if store:
            store.load_scene(tracker, occupants=True)
            health.note("state", store.damage)

    def save_totals(self) -> None:
        self._attempt("saving totals", lambda store: store.save_record(self.record))

    def save_scene(self) -> None:
        self._attempt("saving the scene", lambda store: store.save_scene(self._tracker.export_scene()))

    def save_scene_hourly(self, now: float) -> None:
        if now - self._scene_saved_at >= SCENE_SECONDS:
            self._scene_saved_at = now
            self.save_scene()

    def forget_scene(self) -> None:
        """Or a crash would bring back what the user has just had cleared."""
        self._attempt("saving the scene", Store.forget_scene)

    def _attempt(self, subject: str, write: Callable[[Store], None]) -> None:
        try:
            if self._store:
                write(self._store)
        except (InputError, OSError) as error:
            self._health.note(subject, str(error))
        else:
            self._health.note(subject, None)
