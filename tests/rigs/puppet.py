"""The real daemon in a thread, with a camera and a tracker that do as the test says."""

import itertools
import queue
import threading
import time
import tomllib
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from edge_tracker.config import validate_config
from edge_tracker.frame import Frame
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.mqtt.outbox import Outbox
from edge_tracker.service.store import Store
from edge_tracker.tracking.track import Box, Track

PLANE = np.zeros((2, 2), np.uint8)


class Puppet:
    """Both the camera and the tracker."""

    shape, hidden_ids = SimpleNamespace(anchor="feet"), frozenset()

    def __init__(self):
        self.problem, self.stuck, self.finished, self.dropped = None, False, False, 0
        self.view, self.size, self.relearned, self.hours_ahead = "ok", (640, 360), 0, 0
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

    def clock(self):
        return time.monotonic() + 3600 * self.hours_ahead

    def read(self, timeout):
        with suppress(queue.Empty):
            self._tracks, self.view, size = self._script.get(timeout=timeout)
            return Frame(PLANE, PLANE, PLANE, next(self._times), size)

    def update(self, frame):
        return self._tracks

    def relearn(self):
        self.relearned += 1

    def export_scene(self):
        return {"hours": np.array(self.hours_ahead)}

    def ignore(self, *_, **__):
        pass

    interrupt = restore_scene = ignore


@contextmanager
def daemon(folder, config, outbox=None):
    puppet = Puppet()
    with (
        patch("edge_tracker.pipeline.Tracker", lambda **_: puppet),
        patch("edge_tracker.service.daemon.CHORE_SECONDS", 0.01),
        patch.multiple("edge_tracker.service.mqtt.publisher", FIRST_RETRY_SECONDS=0.05, LONGEST_RETRY_SECONDS=0.05),
        Store(folder / "state") as store,
    ):
        settings = validate_config(tomllib.loads(config) | {"camera": {"source": "picamera"}}, folder).settings
        running = Daemon(settings, puppet, store, Outbox() if outbox is None else outbox, puppet.clock)
        thread = threading.Thread(target=running.run, args=(lambda: False,))
        thread.start()
        try:
            yield puppet
        finally:
            puppet.finished = True
            thread.join()
