"""The daemon's totals and history, through a failing disk and a wrong clock."""

import resource
from contextlib import contextmanager

import pytest

from edge_tracker.config import validate_config
from edge_tracker.service.folders import usual_state
from edge_tracker.service.store import Store
from tests.history.test_journal import RELEASED
from tests.rigs.journals import crossings, entries, record
from tests.rigs.processes import eventually
from tests.rigs.puppet import SetClock, daemon
from tests.rigs.videos import DOOR

HALL = 'name = "hall"\n' + DOOR
NIGHTLY = HALL + '[room]\nreset_at = "03:00"\n'


def cross(puppet, times=1):
    puppet.cross(times)
    puppet.wait()


def room_at(folder, puppet, *local_times):
    rooms = []
    for local_time in local_times:
        puppet.clock.set(local_time)
        puppet.wait()
        rooms.append(record(folder / "state").totals.room)
        cross(puppet)
    return rooms


def test_the_daily_reset_runs_once_a_day_and_is_on_record(tmp_path):
    with daemon(tmp_path, NIGHTLY, SetClock("2027-01-01 12:00")) as puppet:
        times = "01 23:00", "02 02:59", "02 03:00", "02 02:30", "02 03:30", "03 03:01"
        assert room_at(tmp_path, puppet, *(f"2027-01-{time}" for time in times)) == [0, 1, 0, 1, 2, 0]
    assert [row["details"] for row in entries(tmp_path / "state", "room_reset")] == [
        "room=0 room_before=2",
        "room=0 room_before=3",
    ]


@pytest.mark.parametrize(("now", "room"), [("2027-01-05 02:00", 8), ("2027-01-05 03:30", 0)])
def test_a_reset_missed_while_off_runs_at_the_start_also_after_an_upgrade(tmp_path, now, room):
    (tmp_path / "state").mkdir()
    (tmp_path / "state/totals.json").write_bytes(RELEASED)
    for start, expected in ((now, room), ("2027-01-09 12:00", 0)):
        with daemon(tmp_path, NIGHTLY, SetClock(start)) as puppet:
            assert room_at(tmp_path, puppet, start) == [expected]
    assert record(tmp_path / "state").totals.lines == {"door": {"in": 9, "out": 1}, "entrée": {"in": 2, "out": 1}}


@pytest.mark.parametrize("restart", [False, True])
def test_an_earlier_reset_hour_waits_for_that_hour(tmp_path, restart):
    clock = SetClock("2027-01-04 12:00")
    with daemon(tmp_path, NIGHTLY.replace("03:00", "23:00"), clock) as puppet:
        cross(puppet, 20)
        if not restart:
            puppet.reload(NIGHTLY)
    with daemon(tmp_path, NIGHTLY, clock) as puppet:
        assert room_at(tmp_path, puppet, "2027-01-04 23:30", "2027-01-05 03:00") == [20, 0]


def test_a_clock_that_jumps_a_year_ahead_and_back_misdates_nothing_and_resets_go_on(tmp_path):
    with daemon(tmp_path, NIGHTLY, SetClock("2027-01-04 12:00")) as puppet:
        cross(puppet)
        assert room_at(tmp_path, puppet, "2028-01-04 12:00") == [1]
        assert crossings(tmp_path / "state")["2027-01-04", "door"] == (1, 0)
        assert room_at(tmp_path, puppet, "2027-01-04 12:00:20", "2027-01-05 03:00") == [2, 0]
    assert crossings(tmp_path / "state") == {("2027-01-04", "door"): (3, 0), ("2027-01-05", "door"): (1, 0)}
    assert {row["time"][:4] for row in entries(tmp_path / "state")} == {"2027"}
    (tmp_path / "state/journal.sqlite").unlink()
    assert crossings(tmp_path / "state") == {("2027-01-04", "door"): (3, 0), ("2027-01-05", "door"): (1, 0)}


@pytest.mark.parametrize("between", ["restart", "reboot"])
def test_a_jump_ahead_is_undone_also_after_a_restart(tmp_path, between):
    with daemon(tmp_path, NIGHTLY, clock := SetClock("2027-01-04 12:00")) as puppet:
        room_at(tmp_path, puppet, "2027-01-04 12:00", "2028-01-04 12:00")
    clock.set("2027-01-04 12:10")
    clock.boot += between.removeprefix("restart")
    with daemon(tmp_path, NIGHTLY, clock) as puppet:
        assert room_at(tmp_path, puppet, "2027-01-04 12:10", "2027-01-05 03:00") == [2, 0]
    assert crossings(tmp_path / "state") == {("2027-01-04", "door"): (3, 0), ("2027-01-05", "door"): (1, 0)}


def test_a_clock_that_falls_back_a_year_and_is_corrected_misdates_nothing(tmp_path):
    with daemon(tmp_path, HALL, SetClock("2027-01-04 12:00")) as puppet:
        room_at(tmp_path, puppet, "2027-01-04 12:00", "2026-01-04 12:00", "2027-01-04 12:00:20")
    assert crossings(tmp_path / "state") == {("2027-01-04", "door"): (3, 0)}


def test_counts_made_before_a_booted_pi_knew_the_time_move_and_older_ones_stay(tmp_path):
    with daemon(tmp_path, NIGHTLY, clock := SetClock("2027-01-04 12:00")) as puppet:
        cross(puppet)
    clock.boot, clock.unset = "next", True
    with daemon(tmp_path, NIGHTLY, clock) as puppet:
        cross(puppet, 2)
        clock.unset = False
        assert room_at(tmp_path, puppet, "2027-02-06 08:00:30") == [0]
    assert crossings(tmp_path / "state") == {("2027-01-04", "door"): (1, 0), ("2027-02-06", "door"): (3, 0)}


def test_todays_counts_outlive_a_restart_and_end_at_midnight(tmp_path, broker):
    heard, clock = broker.listen(), SetClock("2027-01-04 23:00")
    with daemon(tmp_path, HALL + broker.section, clock) as puppet:
        cross(puppet, 2)
    with daemon(tmp_path, HALL + broker.section, clock) as puppet:
        puppet.cross()
        heard.until("state", today={"door": {"in": 3, "out": 0}})
        clock.hours_ahead = 1
        heard.until("state", today={"door": {"in": 0, "out": 0}}, lines={"door": {"in": 3, "out": 0}})
    assert "door in today" in [entity["name"] for entity in heard.announcements()[0]["components"].values()]


def test_totals_and_history_follow_a_renamed_line(tmp_path, broker):
    heard, renamed = broker.listen(), HALL.replace("door]", 'gate]\nformer_names = ["door"]').replace("0.5", "0.45")
    with daemon(tmp_path, HALL + broker.section, SetClock("2027-01-04 12:00")) as puppet:
        puppet.cross(2)
        puppet.reload(renamed + broker.section)
        puppet.cross()
        heard.until("state", lines={"gate": {"in": 3, "out": 0}}, today={"gate": {"in": 3, "out": 0}})
    assert crossings(tmp_path / "state") == {("2027-01-04", "gate"): (3, 0)}
    assert [(row["name"], row["details"]) for row in entries(tmp_path / "state", "renamed")] == [("gate", "from=door")]


def test_the_usual_folder_follows_a_renamed_device_and_no_other(tmp_path, monkeypatch):
    def folder(name, config):
        return usual_state(
            validate_config({"name": name, "camera": {"source": "picamera"}}).settings, tmp_path / config
        )

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with Store(folder("hall", "a.toml")) as store:
        store.journal.record.totals.room = 5
        store.journal.commit()
    assert not (folder("porch", "b.toml") / "journal.sqlite").exists()
    assert record(folder("lobby", "a.toml")).totals.room == 5


@contextmanager
def full_disk():
    """SQLite meets the limit on a file's size as it meets a full disk. It must not last, since it binds pytest too."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def problems(heard):
    return " ".join((heard.last("health") or {}).get("problems", ()))


def test_a_full_disk_is_reported_and_counting_goes_on_and_is_saved_later(tmp_path, broker):
    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section, SetClock("2027-01-04 12:00")) as puppet:
        cross(puppet)
        with full_disk():
            puppet.cross()
            eventually(lambda: len(heard.crossings()) == 2 and "cannot write" in problems(heard))
        assert record(tmp_path / "state").totals.room == 1
        puppet.clock.hours_ahead = 0.01
        heard.until("health", problems=[])
        assert crossings(tmp_path / "state") == {("2027-01-04", "door"): (2, 0)}
        assert len(entries(tmp_path / "state", "line_crossed")) == record(tmp_path / "state").totals.room == 2


def test_a_damaged_journal_on_a_disk_that_takes_nothing_stops_no_counting(tmp_path, broker, monkeypatch):
    def refuse(*_, **__):
        raise OSError(30, "Read-only file system")

    heard = broker.listen()
    with daemon(tmp_path, HALL + broker.section) as puppet:
        cross(puppet, 2)
    (tmp_path / "state/journal.sqlite").write_text("rubbish" * 99)
    with monkeypatch.context() as disk:
        for change in ("touch", "rename", "unlink"):
            disk.setattr(f"pathlib.Path.{change}", refuse)
        with daemon(tmp_path, HALL + broker.section) as puppet:
            puppet.cross()
            heard.until("state", lines={"door": {"in": 3, "out": 0}})
            eventually(lambda: len(heard.crossings()) == 3 and "Read-only" in problems(heard))
            assert "the last good copy" in problems(heard)


def test_the_spare_copy_follows_the_totals_closely(tmp_path, monkeypatch):
    monkeypatch.setattr("edge_tracker.service.keeper.SPARE_SECONDS", 0)
    with daemon(tmp_path, HALL) as puppet:
        cross(puppet, 2)
        assert record(tmp_path / "state", "spare.sqlite").totals.room == 2
