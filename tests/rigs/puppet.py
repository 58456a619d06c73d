"""The real daemon in a thread, with a camera and a tracker that do as the test says."""

import itertools
import queue
import random
import threading
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime
from types import MappingProxyType, SimpleNamespace
from unittest.mock import patch

import numpy as np

from edge_tracker.config import validate_config
from edge_tracker.frame import Frame
from edge_tracker.history.dating import Reading
from edge_tracker.service.clock import Clock
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.store import Store
from edge_tracker.tracking.track import Box, Track

PLANE = np.zeros((2, 2), np.uint8)


class SetClock(Clock):
    """The system's, which a test can step, or run on."""

    def __init__(self, now=None):
        super().__init__()
        self.boot, self.unset, self.step, self.hours_ahead = "boot", False, 0, 0
        if now:
            self.set(now)

    def set(self, local_time):
        self.step += datetime.fromisoformat(local_time).timestamp() - self.read().time

    def steady(self):
        return time.monotonic() + 3600 * self.hours_ahead

    def read(self):
        _, uptime, offset, _ = super().read()
        return Reading(self.boot, uptime + 3600 * self.hours_ahead, offset + self.step, self.unset)


class Puppet:
    """Both the camera and the tracker."""

    shape, hidden_ids, ended = SimpleNamespace(anchor="feet"), frozenset(), MappingProxyType({})

    def __init__(self, clock=None):
        self.clock, self.reloads = clock or SetClock(), queue.SimpleQueue()
        self.problem, self.stuck, self.finished, self.dropped = None, False, False, 0
        self.warning, self.gap = None, 0
        self.view, self.size, self.relearned = "ok", (640, 360), 0
        self._script, self._tracks = queue.SimpleQueue(), []
        self._times, self._ids = itertools.count(0, 0.1), itertools.count(1)

    def show(self, *tracks, frames=1, view="ok"):
        for _ in range(frames):
            self._script.put((list(tracks), view, self.size))

    def stand(self, x=320, who=999):
        self.show(Track(who, Box(x - 20, 100, 40, 120), (0, 0), state="stationary", heading=90))

    def cross(self, times=1):
        """Each time, someone new goes "in" over `videos.DOOR`."""
        for who in itertools.islice(self._ids, times):
            self.stand(100, who)
            self.stand(500, who)
        self.show(frames=30)

    def wait(self):
        """Until the daemon has dealt with everything shown so far, and done its chores."""
        for _ in range(2):
            self._script.put(done := threading.Event())
            assert done.wait(30)

    def reload(self, config):
        self.wait()
        self.reloads.put(config)
        self.wait()

    def read(self, timeout):
        with suppress(queue.Empty):
            if isinstance(item := self._script.get(timeout=timeout), threading.Event):
                time.sleep(timeout)
                return item.set()
            self._tracks, self.view, size = item
            return Frame(PLANE, PLANE, PLANE, next(self._times) + self.gap, size)

    def update(self, frame, seconds=None):
        return self._tracks

    def relearn(self):
        self.relearned += 1

    def export_scene(self):
        return {"hours": np.array(self.clock.hours_ahead)}

    def ignore(self, *_, **__):
        pass

    interrupt = restore_scene = ignore


@contextmanager
def daemon(folder, config, clock=None):
    def settings(text):
        return validate_config(tomllib.loads(text) | {"camera": {"source": "picamera"}}, folder).settings

    def between_frames():
        if not puppet.reloads.empty():
            running.reconfigure(settings(puppet.reloads.get()))

    puppet = Puppet(clock)
    with (
        patch("edge_tracker.service.daemon.CHORE_SECONDS", 0.01),
        patch.multiple("edge_tracker.service.mqtt.dialler", FIRST_RETRY_SECONDS=0.05, LONGEST_RETRY_SECONDS=0.05),
        Store(folder / "state") as store,
        ThreadPoolExecutor(1) as thread,
    ):
        with patch("edge_tracker.pipeline.Tracker", lambda **_: puppet):
            running = Daemon(settings(config), puppet, store, puppet.clock)
        outcome = thread.submit(running.run, between_frames)
        try:
            yield puppet
        finally:
            puppet.finished = True
            outcome.result()


def cross_for_ever(folder, config, seed):
    chance = random.Random(seed)
    with daemon(folder, config) as puppet:
        for who in itertools.count(1):
            for x in chance.choice([(100, 320, 500), (500, 320, 100)]):
                puppet.stand(x, who)
            puppet.show(frames=20)
            time.sleep(0.02)
