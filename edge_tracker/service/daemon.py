"""The loop behind `edge-tracker run`."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable, Sequence

from edge_tracker import __version__
from edge_tracker.config.settings import Settings
from edge_tracker.counting import Event
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.service import systemd
from edge_tracker.service.clock import Clock
from edge_tracker.service.health import Health
from edge_tracker.service.keeper import Keeper
from edge_tracker.service.messages import Status, state_message
from edge_tracker.service.mqtt.outlet import MqttOutlet
from edge_tracker.service.outbox import Outbox
from edge_tracker.service.outlet import Outlet, Printer, SetRoom
from edge_tracker.service.room import DoorNews
from edge_tracker.service.store import Store
from edge_tracker.sources.camera import Camera
from edge_tracker.tracking.tracker import LONGEST_STEP_S

log = logging.getLogger(__name__)

CHORE_SECONDS = 0.5
FAREWELL_SECONDS, HANDOVER_SECONDS = 3.0, 0.3
"""How long an outlet gets to deliver its last messages at a stop, and at a reload, when frames are waiting."""
SETTLE_SECONDS = 1.0
"""After a blind spell, the tracker gets this long to find whoever is there before zero is believed."""
CONNECTING_SECONDS = 3.0
"""After a start, other doors that have not been heard yet are no problem for this long."""
VIEW_PROBLEMS = {
    "dark": "the picture is too dark to count people",
    "covered": "the camera is covered",
    "moved": "the camera has moved; check that the zones and lines still fit",
    "slow": "fewer than two pictures come each second, which is too few to count people",
    "unregistered": "the moving camera's pictures cannot be matched to one another",
}


class Daemon:
    def __init__(self, settings: Settings, camera: Camera, store: Store, clock: Clock | None = None) -> None:
        self._camera, self._store, self._clock = camera, store, clock or Clock()
        self._pipeline = Pipeline(settings.layout, shape=settings.shape, moving_camera=settings.moving_camera)
        self._tracker, self._counter = self._pipeline.tracker, self._pipeline.counter
        self._health = Health(self._clock.steady())
        self._keeper = Keeper(store, settings, self._tracker, self._health, self._clock)
        self._counter.totals = store.journal.record.totals
        self._outbox = Outbox(store.journal)
        self._outlet = self._outlet_for(settings)
        self._status: Status = "starting"
        self._available = False
        self._reported_counts = self._counter.head_counts
        self._seeing_since = self._frame_seconds = math.inf
        self._stream_start = self._keeper.tell_time()
        self._size: tuple[int, int] | None = None
        self._first_size: tuple[int, int] | None = None
        self._chores_due = self._watchdog_due = -math.inf
        self._doors_expected = self._clock.steady() + CONNECTING_SECONDS

    def run(self, stop: Callable[[], bool]) -> None:
        """Until `stop()` is true or a file ends."""
        self._keeper.note("started", version=__version__)
        try:
            while not stop() and not self._camera.finished:
                if (now := self._clock.steady()) >= self._chores_due:
                    self._do_chores(now)
                if frame := self._camera.read(CHORE_SECONDS):
                    self._track(frame)
        finally:
            self._report("stopped", self._counter.finish())
            self._keeper.save_scene()
            self._outlet.close(FAREWELL_SECONDS)
            self._keeper.close()

    def reconfigure(self, settings: Settings) -> None:
        """Take up settings with the same camera and tracker, between two frames."""
        if settings.layout != self._counter.layout:
            self._pipeline.set_layout(settings.layout)
        if not self._outlet.adopt(settings):
            self._outlet.close(HANDOVER_SECONDS)
            self._outlet = self._outlet_for(settings)
            self._publish_health(self._clock.steady())
        self._keeper.reconfigure(settings)
        self._review_doors(self._clock.steady())
        self._report(self._status)

    def _outlet_for(self, settings: Settings) -> Outlet:
        if settings.broker:
            return MqttOutlet(settings, settings.broker, self._store, self._outbox)
        return Printer(self._outbox)

    def _track(self, frame: Frame) -> None:
        self._stream_start = self._keeper.tell_time() - frame.seconds
        tracks, events = self._pipeline.step(frame)
        self._health.frames += 1
        status = self._judge(frame.seconds)
        self._keeper.watch(status, self._counter.head_counts)
        if events or status != self._status:
            self._report(status, events)
        self._outlet.tracks(tracks, frame)
        if frame.size != self._size:
            self._compare_aspect(frame.size)

    def _judge(self, seconds: float) -> Status:
        gap, self._frame_seconds = seconds - self._frame_seconds > LONGEST_STEP_S, seconds
        if (view := self._tracker.view) != "ok":
            self._seeing_since = math.inf
            return view
        self._seeing_since = seconds if gap else min(self._seeing_since, seconds)
        if self._counter.count or seconds - self._seeing_since >= SETTLE_SECONDS:
            return "ok"
        return "starting" if gap and self._status == "ok" else self._status

    def _report(self, status: Status, events: Sequence[Event] = ()) -> None:
        if status != "ok":  # only a frame shows that the camera could count
            self._keeper.watch(status, {})
        self._keeper.save(events, self._stream_start, status, self._counter.count)  # before anyone hears of them
        self._status, self._reported_counts = status, self._counter.head_counts
        self._available |= status not in ("starting", "stopped")
        state = state_message(self._counter, status, self._keeper.today, self._keeper.room)
        self._outlet.report(state, available=self._available)

    def _do_chores(self, now: float) -> None:
        self._chores_due = now + CHORE_SECONDS
        self._keeper.tell_time()
        problem = self._camera.problem
        if problem and self._status != "no_camera":
            self._seeing_since = math.inf
            self._report("no_camera", self._pipeline.interrupt())
        if self._status != "ok":
            self._keeper.watch(self._status, {})
        self._health.note("camera", problem)
        self._health.note("stream", self._camera.warning)
        self._health.note("view", VIEW_PROBLEMS.get(self._status))
        self._health.note("publishing", self._outlet.problem)
        changed = self._keeper.do_chores(now)
        # Head counts change without an event when an area clears, or someone is hidden.
        if changed or self._health.due(now) or self._counter.head_counts != self._reported_counts:
            self._report(self._status)
        if self._health.due(now):
            self._publish_health(now)
        if self._take_commands(now):
            self._report(self._status)
        if now >= self._watchdog_due and not self._camera.stuck:
            self._watchdog_due = now + systemd.watchdog_period()
            systemd.notify("WATCHDOG=1")

    def _take_commands(self, now: float) -> bool:
        """Say whether the room count, or how sure it is, has changed."""
        room, moved = self._keeper.room, False
        for command in self._outlet.commands():
            if isinstance(command, DoorNews):
                moved |= room.hear(command)
            elif isinstance(command, SetRoom):
                self._review_doors(now)
                self._keeper.set_room(command.people, "room_set")
                self._report(self._status)
            else:
                self._relearn()
        if moved:
            self._keeper.save_doors()
        return self._review_doors(now) or moved

    def _review_doors(self, now: float) -> bool:
        room, doors = self._keeper.room, self._outlet.doors
        changed = room.review(doors.absent(time.monotonic()), doors.blind(), now)
        if now >= self._doors_expected:
            self._health.note("other doors", room.problem)
        return changed

    def _publish_health(self, now: float) -> None:
        message = self._health.message(now, dropped_frames=self._camera.dropped, events_lost=self._outbox.lost)
        self._outlet.health(message)

    def _relearn(self) -> None:
        log.info("relearning the scene")
        self._keeper.note("relearn")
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
