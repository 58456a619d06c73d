"""A day of stream time through the real daemon, tracker, broker and disk, as fast as they go."""

import itertools
import os
import tomllib
from types import SimpleNamespace

import pytest

from edge_tracker.config import validate_config
from edge_tracker.frame import Frame
from edge_tracker.history.dating import Reading
from edge_tracker.scenes import lobby
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.store import Store
from tests.rigs.processes import memory_kb
from tests.rigs.videos import DOOR, MIDDLE

FPS, HOURS = 5, 24


class LoopedCamera:
    problem, warning, stuck, dropped = None, None, False, 0

    def __init__(self):
        self._frames = itertools.cycle([Frame.from_bgr(shot.image, 0) for shot in lobby().shots(rate=FPS)])
        self._number, self.memory = 0, []

    @property
    def finished(self):
        return len(self.memory) == HOURS

    def steady(self):
        return self._number / FPS

    def read(self, timeout):
        self._number, frame = self._number + 1, next(self._frames)
        if self._number % (3600 * FPS) == 0:
            self.memory.append(memory_kb(os.getpid()))
        return Frame(frame.y, frame.u, frame.v, self.steady(), frame.size)


@pytest.mark.long
def test_memory_after_a_day_is_within_5_percent_of_the_first_hours(tmp_path, broker):
    text = "[camera]\nsource = 'picamera'\n" + DOOR + MIDDLE + broker.section
    config, camera = validate_config(tomllib.loads(text)).settings, LoopedCamera()
    clock = SimpleNamespace(steady=camera.steady, read=lambda: Reading("boot", camera.steady(), 1.8e9, False))
    with Store(tmp_path / "state") as store:
        Daemon(config, camera, store, clock).run(lambda: False)
    record = store.journal.record
    counted = record.totals.of("door")
    print(f"kB after each hour: {camera.memory}; counted {counted}")
    assert camera.memory[-1] <= 1.05 * camera.memory[0]
    assert counted["in"] > 5000 and (record.delivered, record.lost) == (record.last_number, 0)
