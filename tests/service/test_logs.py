import logging

from edge_tracker.service import supervisor
from edge_tracker.service.logs import Repeats


def test_an_hour_of_a_flapping_fault_is_eight_lines_that_say_how_often():
    now, shown = [0], []
    repeats = Repeats(lambda: now[0])
    for now[0] in range(3600):
        record = logging.makeLogRecord({"name": "health", "msg": "camera: " + ("fine again" if now[0] % 2 else "gone")})
        shown += [record.getMessage()] if repeats.filter(record) else []
    assert len(shown) == 8
    assert shown[:3] == [
        "camera: gone",
        "camera: fine again",
        "camera: gone (449 more times since this was last logged)",
    ]


def test_every_reload_is_answered():
    repeats, record = Repeats(), logging.makeLogRecord({"name": supervisor.log.name, "msg": "reloading"})
    assert [repeats.filter(record) for _ in range(3)] == [True] * 3
