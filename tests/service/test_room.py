"""One room from several devices, its capacity and its drift."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tracker.cli import main
from edge_tracker.config import validate_config
from edge_tracker.counting import Totals
from edge_tracker.history.record import KEYS, Record
from edge_tracker.history.report import report_html
from edge_tracker.service.room import PATIENCE_SECONDS, DoorNews, Room
from tests.rigs.journals import record
from tests.rigs.processes import eventually
from tests.rigs.puppet import SetClock, daemon
from tests.rigs.videos import DOOR

HALL, BACK = 'name = "hall"\n' + DOOR, 'name = "back"\n' + DOOR
SHARED = '[room]\nothers = ["back/door"]\ncapacity = 3\n'
SETTINGS = validate_config(tomllib.loads(f'{HALL}{SHARED}[mqtt]\n[camera]\nsource = "picamera"')).settings
AWAY = {"back/door": "is offline"}


def news(ins, outs, today=None, retained=False):
    return DoorNews("back/door", (ins, outs), today, retained)


def shared_room(*totals):
    room = Room(kept := Record(), SETTINGS)
    room.hear(news(*totals))
    room.review({}, {}, 0)
    return room, kept


def leave(puppet, who):
    puppet.stand(500, who)
    puppet.stand(100, who)
    puppet.show(frames=30)


def test_two_devices_keep_one_count_through_an_outage_of_either(tmp_path, broker):
    heard, back = broker.listen(), broker.listen("back")
    hall, other = (tmp_path, HALL + SHARED + broker.section), (tmp_path / "back", BACK + broker.section)
    with daemon(*other) as door:
        door.cross(5)  # before the hall knew of this door
        back.until("state", room=5, count=0)
        with daemon(*hall) as front:
            front.cross()
            heard.until("state", room=1, room_uncertain=False, full=False)
            door.cross(2)
            heard.until("state", room=3, room_uncertain=False, full=True)
            door.show(view="dark")
            heard.until("state", room=3, room_uncertain=True, full=None)
        door.cross()
        back.until("state", room=8)
    with daemon(*hall) as front:
        front.show(frames=30)
        heard.until("state", status="ok", room=4, room_uncertain=True, full=None)
        front.clock.hours_ahead = 0.01
        heard.until("health", problems=["the room count is uncertain: back/door is offline"])
        with daemon(*other) as door:
            door.show(frames=30)
            heard.until("state", room=4, room_uncertain=False, full=True)
            leave(door, 1)
            leave(front, 1)
            heard.until("state", room=2, full=False)
    about_room = [(one["type"], one["people"]) for one in heard.all("events") if one["track_id"] is None]
    assert about_room == [("room_full", 3), ("room_has_space", 2)]
    entities = next(one["components"] for one in heard.announcements() if one["device"]["name"] == "hall")
    assert {"binary_sensor-full", "binary_sensor-room_uncertain"} <= entities.keys()


def test_a_door_that_is_silent_misnamed_or_garbled_is_uncertain(tmp_path, broker, monkeypatch):
    heard, back = broker.listen(), broker.listen("back")
    back.send("availability", "online", retain=True)
    good = {"status": "ok", "lines": {"door": {"in": 1, "out": 0}}}
    faults = "", "[]", '{"status": "ok", "lines": {"gate": {}}}', json.dumps(good).replace("1", '"1"')
    with daemon(tmp_path, 'name = "hall"\n' + SHARED + broker.section):
        for fault in faults:
            back.send("state", json.dumps(good), retain=True)
            heard.until("state", room=0, room_uncertain=False)
            back.send("state", fault)
            heard.until("state", room=0, room_uncertain=True)
        back.send("state", json.dumps(good))
        back.send("health", "{}")
        heard.until("state", room_uncertain=False)
        monkeypatch.setattr("edge_tracker.service.mqtt.doors.SILENT_SECONDS", 0)
        heard.until("state", room_uncertain=True)


def test_check_names_a_misspelt_door(tmp_path, broker, capsys):
    back, config = broker.listen("back"), tmp_path / "config.toml"
    with daemon(tmp_path, BACK + broker.section) as door:
        door.stand()
        eventually(lambda: back.last("availability") == "online")
        for others, status in ((["back/door"], 0), (["back/gate", "bak/door"], 1)):
            config.write_text(f"{broker.section}[room]\nothers = {others}")
            assert main(["check", "--config", str(config)]) == status
    assert "back/gate is not among that device's lines, bak/door has not been heard from" in capsys.readouterr().err


@given(st.lists(st.sampled_from(["in", "out", "own in", "own out", "hear", "stale", "restart"]), max_size=40))
def test_the_sum_is_exact_whatever_is_late_repeated_or_restarted(steps):
    (room, kept), totals, inside = shared_room(7, 4), {"in": 7, "out": 4}, 0
    for step in [*steps, "hear"]:
        if step == "hear":
            room.hear(news(totals["in"], totals["out"]))
        elif step == "stale":
            room.hear(news(7, 4, retained=True))
        elif step == "restart":
            kept = Record.decode({key: json.loads(text) for key, text in kept.encode(KEYS).items()})
            room = Room(kept, SETTINGS)
        elif inside + (change := 1 if step.endswith("in") else -1) >= 0:
            inside += change
            if step in totals:
                totals[step] += 1
            else:
                kept.totals.move(change)
    assert room.count == inside


@pytest.mark.parametrize(("absent", "people"), [(AWAY, 0), ({}, 1)])
def test_an_exit_waits_for_its_entry_only_while_a_door_may_yet_report_it(absent, people):
    room, kept = shared_room(0, 0)
    kept.totals.move(-1)
    for now in (1, 1 + PATIENCE_SECONDS):
        room.review(absent, {}, now)
    room.hear(news(1, 0))
    assert room.count == kept.totals.unmatched_exits == people


def test_a_door_whose_totals_start_again_moves_nobody():
    room, _ = shared_room(90, 80)
    for totals in ((92, 80), (0, 0), (1, 0)):
        room.hear(news(*totals))
    assert room.count == 3


@pytest.mark.parametrize(("by_hand", "people"), [(True, 0), (False, 2)])
def test_what_an_absent_door_counted_before_a_reset_stays_out(by_hand, people):
    room, _ = shared_room(10, 10)
    room.review(AWAY, {}, 0)
    room.restart(by_hand=by_hand)
    room.hear(news(20, 11, today=(3, 1)))
    assert room.count == people


def test_without_lines_the_capacity_is_of_those_in_view(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, 'name = "hall"\n[room]\ncapacity = 1\n' + broker.section) as puppet:
        puppet.stand()
        heard.until("state", room=None, full=True)


@pytest.mark.parametrize(
    ("top", "room", "left"), [("", "", 0), ("", '[room]\nreset_at = "never"\n', 2), ('shape = "vehicle"\n', "", 2)]
)
def test_by_default_a_miscount_is_gone_by_morning_and_shows_in_the_report(tmp_path, top, room, left):
    with daemon(tmp_path, top + HALL + room, clock := SetClock("2027-01-04 12:00")) as puppet:
        leave(puppet, 99)
        puppet.cross(2)
        puppet.wait()
        clock.hours_ahead = 18
        puppet.wait()
    assert record(tmp_path / "state").totals == Totals({"door": {"in": 2, "out": 1}}, left)
    drift = "its drift is unknown" if left else "<b>2.0</b> were still counted in at the reset, and <b>1.0</b> left"
    assert drift in report_html(tmp_path / "state", now=clock.read().time)


def test_a_changed_discovery_prefix_takes_the_device_along(tmp_path, broker):
    def announced():
        configs = [one for one in list(heard.messages) if one.topic.endswith("/config")]
        return [(one.topic.partition("/device/")[0], bool(one.payload)) for one in configs]

    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        eventually(announced)
        puppet.reload(HALL + broker.section + 'discovery_prefix = "homeassistant2/shop/"\n')
        eventually(lambda: announced()[1:] == [("homeassistant", False), ("homeassistant2/shop", True)])
        heard.send("homeassistant2/shop/status", "online")
        eventually(lambda: announced().count(("homeassistant2/shop", True)) == 2)
