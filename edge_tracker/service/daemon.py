"""The loop behind `edge-tracker run`."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable, Sequence
from datetime import datetime

from edge_tracker.config.settings import Settings
from edge_tracker.counting import Event, LineCrossed
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.service import systemd
from edge_tracker.service.daily import reset_if_due
from edge_tracker.service.health import Health
from edge_tracker.service.keeper import Keeper
from edge_tracker.service.messages import EventEncoder, Status, state_message
from edge_tracker.service.mqtt.outbox import Outbox
from edge_tracker.service.mqtt.outlet import MqttOutlet
from edge_tracker.service.outlet import Outlet, SetRoom
from edge_tracker.service.store import Store
from edge_tracker.sources.camera import Camera

log = logging.getLogger(__name__)

CHORE_SECONDS = 0.5
SETTLE_SECONDS = 1.0
"""After a blind spell, the tracker gets this long to find whoever is there before zero is believed."""
VIEW_PROBLEMS = {
    "dark": "the picture is too dark to count people",
    "covered": "the camera is covered",
    "moved": "the camera has moved; check that the zones and lines still fit",
    "unregistered": "the moving camera's pictures cannot be matched to one another",
}


class Daemon:
    def __init__(
        self,
        settings: Settings,
        camera: Camera,
        store: Store | None,
        outbox: Outbox,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._reset_at, self._camera, self._clock = settings.reset_at, camera, clock
        self._pipeline = Pipeline(settings.layout, shape=settings.shape, moving_camera=settings.moving_camera)
        self._tracker, self._counter = self._pipeline.tracker, self._pipeline.counter
        self._health = Health(clock())
        self._keeper = Keeper(store, self._tracker, self._health, clock())
        self._counter.totals = self._keeper.record.totals
        self._outlet = (
            MqttOutlet(settings, settings.broker, self._keeper.record, outbox) if settings.broker else Outlet()
        )
        self._encoder = EventEncoder()
        self._status: Status = "starting"
        self._available = False
        self._reported_counts = self._counter.head_counts
        self._seeing_since = math.inf
        self._stream_start = time.time()
        self._size: tuple[int, int] | None = None
        self._first_size: tuple[int, int] | None = None
        self._chores_due = self._watchdog_due = -math.inf

    def run(self, stop: Callable[[], bool]) -> None:
        """Until `stop()` is true or a file ends."""
        try:
            while not stop() and not self._camera.finished:
                if (now := self._clock()) >= self._chores_due:
                    self._do_chores(now)
                if frame := self._camera.read(CHORE_SECONDS):
                    self._track(frame)
        finally:
            self._report("stopped", self._counter.finish())
            self._keeper.save_scene()
            self._outlet.close()
            self._keeper.save_totals()

    def _track(self, frame: Frame) -> None:
        self._stream_start = time.time() - frame.seconds
        tracks, events = self._pipeline.step(frame)
        self._health.frames += 1
        status = self._judge(frame.seconds)
        if events or status != self._status:
            self._report(status, events)
        self._outlet.tracks(tracks, frame)
        if frame.size != self._size:
            self._compare_aspect(frame.size)

    def _judge(self, seconds: float) -> Status:
        if (view := self._tracker.view) != "ok":
            self._seeing_since = math.inf
            return view
        self._seeing_since = min(self._seeing_since, seconds)
        return "ok" if self._counter.count or seconds - self._seeing_since >= SETTLE_SECONDS else self._status

    def _report(self, status: Status, events: Sequence[Event] = ()) -> None:
        if any(isinstance(event, LineCrossed) for event in events):
            self._keeper.save_totals()  # before anyone hears of them
        self._status, self._reported_counts = status, self._counter.head_counts
        self._available |= status not in ("starting", "stopped")
        messages = [self._encoder.encode(event, self._stream_start) for event in events]
        self._outlet.report(state_message(self._counter, status), messages, available=self._available)

    def _do_chores(self, now: float) -> None:
        self._chores_due = now + CHORE_SECONDS
        problem = self._camera.problem
        if problem and self._status != "no_camera":
            self._seeing_since = math.inf
            self._report("no_camera", self._pipeline.interrupt())
        self._health.note("camera", problem)
        self._health.note("view", VIEW_PROBLEMS.get(self._status))
        if self._health.due(now):
            reset_if_due(self._keeper.record, self._reset_at, datetime.now())
            self._keeper.save_totals()
            self._report(self._status)
            lost = self._outlet.events_lost
            self._outlet.health(self._health.message(now, dropped_frames=self._camera.dropped, events_lost=lost))
            self._keeper.save_scene_hourly(now)
        elif self._counter.head_counts != self._reported_counts:  # an area has cleared, or someone is hidden
            self._report(self._status)
        for command in self._outlet.commands():
            if isinstance(command, SetRoom):
                self._counter.totals.room = command.people
                self._keeper.save_totals()
                self._report(self._status)
            else:
                self._relearn()
        if now >= self._watchdog_due and not self._camera.stuck:
            self._watchdog_due = now + systemd.watchdog_period()
            systemd.notify("WATCHDOG=1")

    def _relearn(self) -> None:
        log.info("relearning the scene")
        self._tracker.relearn()
        self._keeper.forget_scene()
        self._size = self._first_size = None
        self._report(self._status, self._counter.finish())

    def _compare_aspect(self, size: tuple[int, int]) -> None:
        self._size = size
        first = self._first_size = self._first_size or size
        changed = not math.isclose(size[0] * first[1], size[1] * first[0], rel_tol=0.02)
        problem = "the aspect ratio changed from {}x{} to {}x{}; check that the zones and lines still fit"
        self._health.note("picture shape", problem.format(*first, *size) if changed else None)
