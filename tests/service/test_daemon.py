"""What a subscriber on a real broker hears."""

import os
import signal
import socket
import time

import pytest

from tests.rigs.journals import record
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import eventually
from tests.rigs.puppet import daemon
from tests.rigs.videos import DOOR, MIDDLE

HALL = 'name = "hall"\n' + DOOR + MIDDLE
UNKNOWN = {"count": None, "zones": {"middle": {"count": None, "dwell_seconds": None}}}


def totals(crossed):
    return {"door": {"in": crossed, "out": 0}}


def saved(folder):
    return record(folder / "state").totals


def test_state_events_and_tracks_arrive(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        heard.until("state", status="starting", **UNKNOWN)
        puppet.stand()
        heard.until("state", status="ok", count=1, zones={"middle": {"count": 1, "dwell_seconds": 0}})
        track = {"id": 999, "box": [300, 100, 40, 120], "velocity": [0, 0], "state": "stationary", "heading": 90}
        heard.until("tracks", size=[640, 360], tracks=[track])
        puppet.show(frames=30)
        puppet.cross()
        heard.until("state", count=0, lines=totals(1), room=1)
        heard.until("tracks", tracks=[])
    eventually(lambda: heard.all("availability") == ["offline", "online", "offline"])
    kinds = [
        "track_started",
        "zone_entered",
        "zone_left",
        "track_ended",
        "track_started",
        "line_crossed",
        "track_ended",
    ]
    assert [event["type"] for event in heard.all("events")] == kinds
    assert heard.crossings()[0]["time"] == pytest.approx(time.time(), abs=60)
    assert heard.until("state", status="stopped", **UNKNOWN)


def test_zero_is_published_before_availability_and_not_on_the_first_glance(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        heard.until("state", status="starting")
        puppet.show(frames=5)
        puppet.stand()
        heard.until("state", count=1)
        eventually(lambda: heard.last("availability") == "online")
    order = [message.payload for message in heard.messages]
    assert b'"count":1' in order[order.index(b"online") - 1]
    assert 0 not in [state["count"] for state in heard.all("state")]


@pytest.mark.parametrize("view", ["dark", "covered", "moved", "unregistered"])
def test_a_bad_view_is_unknown_and_never_zero(tmp_path, broker, view):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.stand()
        puppet.show(view=view, frames=50)
        heard.until("state", status=view, lines=totals(0), **UNKNOWN)
        eventually(lambda: heard.last("health") and heard.last("health")["problems"])
        assert 0 not in [state["count"] for state in heard.all("state")]
        puppet.show(frames=15)
        heard.until("state", status="ok", count=0)
        heard.until("health", problems=[])


def test_a_dead_camera_is_unknown_and_no_crossing_spans_it(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.stand(100)
        heard.until("state", count=1)
        puppet.problem = "camera picamera: it sends no pictures"
        heard.until("state", status="no_camera", **UNKNOWN)
        heard.until("health", problems=[puppet.problem])
        puppet.problem = None
        puppet.stand(500)
        heard.until("state", status="ok", count=1, lines=totals(0))


def test_after_a_short_gap_zero_is_not_believed_at_once(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.stand()
        heard.until("state", count=1)
        puppet.gap = 3
        puppet.show(frames=3)
        heard.until("state", status="starting", **UNKNOWN)
        puppet.show(frames=15)
        heard.until("state", status="ok", count=0)


def test_a_damaged_stream_is_reported_and_counted_through(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.warning = "some of its pictures come damaged"
        puppet.stand()
        heard.until("health", problems=[puppet.warning])
        heard.until("state", status="ok", count=1)


def test_a_changed_aspect_ratio_is_reported_and_a_changed_size_is_not(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.cross()
        for puppet.size in ((1280, 720), (630, 474)):
            puppet.show(frames=3)
        problems = eventually(lambda: heard.last("health") and heard.last("health")["problems"])
        assert problems == [
            "the aspect ratio changed from 640x360 to 630x474; check that the zones and lines still fit"
        ]
        heard.until("state", lines=totals(1))


def test_a_late_subscriber_gets_the_present_and_no_old_events(tmp_path, broker):
    early = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.cross()
        early.until("state", count=0, lines=totals(1))
        eventually(lambda: len(early.all("events")) == 3)
        late = broker.listen()
        late.until("state", count=0, lines=totals(1))
        eventually(lambda: late.last("availability") == "online" and late.announcements())
        late.send("homeassistant/status", "online")
        eventually(lambda: len(late.announcements()) == 2)
        assert late.all("events") == []


def test_the_room_count_can_be_set_and_a_retained_command_acts_once(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        heard.until("state", room=0)
        for nonsense in ("-1", "2.5", "nan", "many", b"\xff", "1e99"):
            heard.send("room/set", nonsense)
        heard.send("room/set", "7.0", retain=True)
        heard.until("state", room=7)
        puppet.cross()
        heard.until("state", room=8, lines=totals(1))
    with daemon(tmp_path, HALL + broker.section) as puppet:
        heard.until("state", status="starting")
        heard.send("relearn")
        eventually(lambda: puppet.relearned)
    assert {state["room"] for state in heard.all("state")} == {0, 7, 8}
    assert saved(tmp_path).room == 8


def test_relearning_clears_a_stuck_occupant_and_the_saved_scene(tmp_path, broker):
    heard, scene = broker.listen(), tmp_path / "state/scene.npz"
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.stand()
        heard.until("state", count=1)
        assert not scene.exists()
        puppet.clock.hours_ahead = 1
        eventually(scene.exists)
        heard.send("relearn", "PRESS")
        heard.until("state", count=0)
        assert puppet.relearned == 1 and not scene.exists()
    assert scene.stat().st_mode & 0o777 == 0o600


def test_events_from_an_outage_arrive_in_order_and_state_is_never_older_than_the_truth(tmp_path):
    with Mosquitto(tmp_path / "broker", persistent=True) as broker:
        heard = broker.listen()
        broker.stop()
        with daemon(tmp_path, HALL + broker.section) as puppet:
            for crossed in (100, 200):
                puppet.cross(100)
                eventually(lambda crossed=crossed: saved(tmp_path).lines == totals(crossed))
                broker.start()
                eventually(lambda crossed=crossed: len({event["id"] for event in heard.crossings()}) == crossed)
                heard.until("state", lines=totals(crossed))
                broker.stop()
            broker.start()
    numbers = list(dict.fromkeys(int(event["id"].split("-")[1]) for event in heard.all("events")))
    assert numbers == list(range(1, len(numbers) + 1))
    assert {state["lines"]["door"]["in"] for state in heard.all("state")} == {100, 200}


def test_a_broker_that_restarts_empty_gets_everything_again(tmp_path, broker):
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.cross()
        broker.listen().until("state", lines=totals(1))
        broker.stop()
        broker.start()
        heard = broker.listen()
        heard.until("state", lines=totals(1))
        eventually(lambda: heard.announcements() and heard.last("availability") == "online")
        heard.send("room/set", "5")
        heard.until("state", room=5)


def test_a_frozen_broker_holds_up_neither_counting_nor_stopping(tmp_path, broker, monkeypatch):
    monkeypatch.setattr("edge_tracker.service.daemon.FAREWELL_SECONDS", 0.1)
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        heard.until("state", status="starting")
        broker.process.send_signal(signal.SIGSTOP)
        puppet.cross(150)
        eventually(lambda: saved(tmp_path).lines == totals(150))
    broker.process.send_signal(signal.SIGCONT)
    eventually(lambda: heard.all("availability")[-2:] == ["online", "offline"])


@pytest.mark.parametrize(
    ("changed", "line"),
    [(HALL, "door"), (HALL.replace("hall", "porch"), "door"), (DOOR, "door"), (DOOR.replace("door", "gate"), "gate")],
    ids=["nothing", "name", "zones", "line's name"],
)
def test_a_reload_in_the_middle_of_a_crossing_loses_none(tmp_path, broker, changed, line):
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.stand(100)
        puppet.stand(322)  # over the line, but not yet by the margin
        puppet.reload(changed + broker.section)
        puppet.stand(500)
        puppet.wait()
    assert saved(tmp_path).lines == {line: {"in": 1, "out": 0}}


def test_removed_zones_are_withdrawn_and_a_renamed_device_leaves_nothing_behind(tmp_path, broker):
    heard = broker.listen()
    for config in (HALL, 'name = "hall"\n' + DOOR, 'name = "porch"\n'):
        with daemon(tmp_path, config + broker.section):
            pass
    first, second = eventually(lambda: len(heard.announcements()) == 4 and heard.announcements()[:2])
    zone_keys = [key for key in first["components"] if "middle" in key]
    assert [list(second["components"][key]) for key in zone_keys] == [["platform"]] * 3
    late = broker.listen("porch")
    late.send("relearn")
    eventually(lambda: late.all("relearn"))
    assert len(late.messages) > 3 and all("porch" in message.topic for message in late.messages)


def test_the_watchdog_is_fed_through_an_outage_but_not_when_the_camera_is_stuck(tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0edge-tracker-test-{os.getpid()}")
        systemd.settimeout(30)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@edge-tracker-test-{os.getpid()}")
        monkeypatch.setenv("WATCHDOG_USEC", "100000")
        with daemon(tmp_path, "") as puppet:
            puppet.problem = "no camera"
            assert [systemd.recv(99) for _ in range(3)] == [b"WATCHDOG=1"] * 3
            puppet.stuck = True
            systemd.settimeout(0.3)
            with pytest.raises(TimeoutError):
                for _ in range(20):
                    systemd.recv(99)


def test_the_wall_clock_moves_event_times_and_nothing_else(tmp_path, broker, monkeypatch):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        with monkeypatch.context() as clock:
            clock.setattr(time, "time", lambda: 5.0)
            puppet.stand()
            heard.until("state", count=1)
        puppet.stand()
        puppet.show()
        ended = heard.until("events", type="track_ended")
    assert heard.all("events")[0]["time"] == 5
    assert ended["dwell_seconds"] == 0.1 and ended["time"] > 1e9
