"""Every event reaches its subscriber, and no device harms another."""

import json
import shutil
import signal
import sys

import pytest

from edge_tracker.cli import main
from edge_tracker.history.journal import Journal
from edge_tracker.history.retention import Retention
from edge_tracker.service.outbox import Outbox
from tests.rigs.journals import record
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.places import examples
from tests.rigs.processes import eventually, running
from tests.rigs.puppet import daemon
from tests.rigs.videos import DOOR

HALL, PORCH = 'name = "hall"\n' + DOOR, 'name = "porch"\n' + DOOR


def test_events_that_waited_at_a_stop_arrive_after_the_next_start(tmp_path):
    with Mosquitto(tmp_path / "broker", persistent=True) as broker:
        heard = broker.listen()
        broker.stop()
        with daemon(tmp_path, HALL + broker.section) as puppet:
            puppet.cross(50)
            puppet.wait()
        broker.start()
        for _ in range(2):
            with daemon(tmp_path, HALL + broker.section):
                eventually(lambda: len(heard.all("events")) >= 150)
        assert [event["number"] for event in heard.all("events")] == list(range(1, 151))


def test_the_subscriber_in_the_docs_gets_what_it_missed_exactly_once(tmp_path, broker, monkeypatch):
    def printed():
        return (tmp_path / "out").read_text().splitlines()

    monkeypatch.setattr("edge_tracker.service.outbox.MOST_REPEATED", 25)
    heard = broker.listen()
    command = sys.executable, "-c", *examples("mqtt.md", "python"), "127.0.0.1", broker.port
    with (
        (tmp_path / "out").open("w") as out,
        running(*command, stdout=out) as subscriber,
        daemon(tmp_path, HALL + broker.section) as puppet,
    ):
        puppet.show(frames=20)
        eventually(lambda: heard.all("events/missed"))
        puppet.cross(20)
        eventually(lambda: len(printed()) == 20)
        subscriber.send_signal(signal.SIGSTOP)
        broker.stop()
        puppet.cross(13)
        broker.start()
        eventually(lambda: record(tmp_path / "state").delivered == 99)
        subscriber.send_signal(signal.SIGCONT)
        eventually(lambda: len(printed()) >= 33)
        puppet.stand(500)
        puppet.stand(100)
        eventually(lambda: "door out" in printed())
    assert printed() == ["door in"] * 33 + ["door out"]


@pytest.mark.parametrize(
    ("after", "numbers"),
    [("a-1", [2, 3]), ("0", [1, 2, 3]), ("a-3", []), ("", []), ("b-1", [3]), ("b-9", [3]), ("²", [3]), ("9" * 60, [3])],
)
def test_a_subscriber_from_a_lost_journal_gets_this_runs_events(after, numbers):
    journal = Journal(None)
    for number in (1, 2, 3):
        outbox = Outbox(journal)
        journal.add({"id": f"a-{number}"}, 0, 0, published=True)
    assert [event["number"] for event in json.loads(outbox.repeat(after))["events"]] == numbers


def test_events_that_left_the_journal_undelivered_are_counted_as_lost():
    outbox = Outbox(journal := Journal(None))
    for day in range(5):
        journal.add({}, day * 86_400, 0, published=True)
    journal.commit()
    journal.trim(Retention(event_days=1))
    for number, _ in iter(outbox.take, None):
        outbox.confirm(number)
    assert (outbox.lost, len(outbox)) == (3, 0)


def guarded(broker):
    return broker.section.replace(str(broker.port), str(broker.guarded_port))


@pytest.mark.parametrize(
    ("acl", "cause"),
    [
        ("topic other/#", "ACL denies this device's topics; allow edge-tracker/hall/#"),
        ("topic edge-tracker/hall/#", "ACL denies Home Assistant's discovery"),
        ("topic write edge-tracker/hall/#\ntopic write homeassistant/#", None),
    ],
)
def test_check_names_an_acl_that_denies_the_topics(tmp_path, capsys, acl, cause):
    with Mosquitto(tmp_path / "broker", acl=acl) as broker:
        (tmp_path / "a.toml").write_text(HALL + guarded(broker))
        assert main(["check", "--config", f"{tmp_path}/a.toml"]) == bool(cause)
    assert (cause or "") in capsys.readouterr().err


@pytest.mark.parametrize("acl", ["topic other/#", "topic deny edge-tracker/hall/events\ntopic #"])
def test_what_an_acl_denies_is_not_delivered_until_it_is_allowed(tmp_path, caplog, monkeypatch, acl):
    monkeypatch.setattr("edge_tracker.service.mqtt.dialler.REFUSED_SECONDS", 0.05)
    caplog.set_level("INFO")
    with Mosquitto(tmp_path / "broker", acl=acl) as broker, daemon(tmp_path, HALL + guarded(broker)) as puppet:
        heard = broker.listen()
        puppet.cross(10)
        eventually(lambda: "ACL denies" in caplog.text)
        puppet.wait()
        assert record(tmp_path / "state").delivered == 0 and ("deny" in acl or "publishing under" not in caplog.text)
        broker.acl.write_text("topic #")
        broker.process.send_signal(signal.SIGHUP)
        eventually(lambda: len(heard.all("events")) >= 30 and heard.announcements())
        heard.until("health", problems=[])
        assert [event["number"] for event in heard.all("events")] == list(range(1, 31))


def test_an_acl_that_denies_only_discovery_holds_nothing_else_up(tmp_path):
    with Mosquitto(tmp_path / "broker", acl="topic edge-tracker/hall/#") as broker:
        heard = broker.listen()
        with daemon(tmp_path, PORCH + broker.section):
            pass
        with daemon(tmp_path, HALL + guarded(broker)) as puppet:
            puppet.cross()
            eventually(lambda: heard.crossings() and "denies Home Assistant's discovery" in str(heard.last("health")))


def untouched(heard):
    return all(message.payload for message in heard.messages if not message.topic.endswith("/claim"))


@pytest.mark.parametrize("first_under_the_same_name", [False, True])
def test_a_renamed_copy_leaves_the_original_alone_even_while_that_is_off(tmp_path, broker, first_under_the_same_name):
    heard = broker.listen("porch")
    with daemon(tmp_path / "a", HALL + broker.section):
        pass
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    for config in [HALL] * first_under_the_same_name + [PORCH, PORCH]:
        with daemon(tmp_path / "b", config + broker.section):
            pass
    eventually(lambda: len(heard.announcements()) >= 3 + first_under_the_same_name)
    assert untouched(heard)


def test_a_copy_that_cannot_know_that_it_is_one_leaves_a_running_original_alone(tmp_path, broker):
    heard = broker.listen()
    (tmp_path / "b/state").mkdir(parents=True)
    (tmp_path / "b/state/totals.json").write_text('{"version": 1, "lines": {}, "room": 0, "name": "hall"}')
    with daemon(tmp_path / "a", HALL + broker.section) as original:
        original.stand()
        eventually(lambda: heard.last("availability") == "online")
        with daemon(tmp_path / "b", PORCH + broker.section):
            eventually(lambda: len(heard.announcements()) >= 2)
    assert untouched(heard) and record(tmp_path / "b/state").name == "porch"


def test_a_second_device_with_one_name_stands_back_and_both_say_why(tmp_path, broker, caplog, monkeypatch):
    monkeypatch.setattr("edge_tracker.service.mqtt.claims.ANSWER_SECONDS", 30)
    heard = broker.listen()
    with daemon(tmp_path / "a", HALL + broker.section) as first:
        first.cross()
        eventually(lambda: heard.last("availability") == "online")
        with daemon(tmp_path / "b", HALL + broker.section) as second:
            second.cross(5)
            eventually(lambda: caplog.text.count("another device is already publishing as 'hall'") > 2)
            eventually(lambda: "also named 'hall'" in str(heard.last("health")))
            assert "connection was lost" not in caplog.text and len(heard.crossings()) == 1
            assert {state["room"] for state in heard.all("state")} <= {0, 1}
            second.reload(PORCH + broker.section)
            eventually(lambda: record(tmp_path / "b/state").delivered == 15)
    assert untouched(heard)


def test_a_dead_devices_online_does_not_keep_its_successor_away(tmp_path, broker, monkeypatch):
    monkeypatch.setattr("edge_tracker.service.mqtt.claims.ANSWER_SECONDS", 0.1)
    heard = broker.listen()
    heard.send("availability", "online", retain=True)
    with daemon(tmp_path, HALL + broker.section):
        heard.until("state", status="starting")
