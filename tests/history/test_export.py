"""The figures that `edge-tracker history` and `report` give for known events."""

import csv
import subprocess
import time
from contextlib import contextmanager
from datetime import datetime

import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.counting import Counter, Layout, Line, LineCrossed, Zone, ZoneEntered, ZoneLeft
from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.history.export import as_text
from edge_tracker.history.journal import Journal
from edge_tracker.history.periods import parse_time
from edge_tracker.history.recorder import EventIds, Recorder
from edge_tracker.history.recording import Recording
from edge_tracker.history.retention import Retention
from edge_tracker.history.simulation import simulate
from tests.rigs.journals import counts, crossings, entries, record
from tests.rigs.processes import COMMAND

LINE, ZONE = Line([(0, 0), (1, 1)]), Zone([(0, 0), (1, 0), (1, 1)])
SHOP = Layout({"till": ZONE}, {"door": LINE})


@pytest.fixture(autouse=True)
def in_berlin(monkeypatch):
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


def at(text):
    return datetime.fromisoformat(text).timestamp()


@contextmanager
def watching(folder, start, layout=SHOP):
    def until(seconds, *events, status="ok", people=0):
        recorder.watch(at(start) + seconds, status, {"till": people}, people)
        for event in events:
            recorder.add(event, EventIds().describe(event), at(start) + event.stream_seconds, published=True)
        recorder.flush()
        journal.commit(durable=False)

    with Journal(folder) as journal:
        recorder = Recorder(journal, layout, 1, at(start), longest_step=1e6)
        until(0)
        yield until


def cells(rows, name, *columns):
    return [tuple(row[column] for column in columns) for row in rows if row["name"] == name]


def test_a_blind_hour_is_never_a_quiet_hour(tmp_path):
    with watching(tmp_path, "2027-01-04T09:00") as until:
        until(900, LineCrossed(899, 1, "door", "in"), status="dark")
        until(7200)
        until(10_800, status="stopped")
    rows = counts(tmp_path, "hour", until=at("2027-01-04T13:00"))
    assert cells(rows, "door", "in", "out", "observed", "room_peak") == [
        ("1", "0", "0.25", "0"),
        ("", "", "0", ""),
        ("0", "0", "1", "0"),
        ("", "", "0", ""),
    ]
    assert [peak for (peak,) in cells(rows, "till", "peak")] == ["0", "", "0", ""]
    assert [row["status"] for row in entries(tmp_path, "status")] == ["ok", "dark", "ok", "stopped"]


def test_a_zones_time_peak_and_stays(tmp_path):
    with watching(tmp_path, "2027-01-04T09:00") as until:
        until(31, ZoneEntered(30, 1, "till"), people=1)
        until(40, ZoneEntered(40, 2, "till"), people=2)
        until(50, ZoneLeft(50, 2, "till", 10), people=1)
        until(61, people=1)
        until(125, people=1)
        until(130, ZoneLeft(100, 1, "till", 70))  # hidden since second 100, and given up only now
    columns = "occupied_seconds", "peak", "stays", "mean_stay_seconds", "room_peak"
    assert cells(counts(tmp_path, "minute"), "till", *columns)[:2] == [
        ("30.0", "2", "1", "10.0", "2"),
        ("40.0", "1", "1", "70.0", "1"),
    ]
    assert cells(counts(tmp_path), "till", *columns) == [("70.0", "2", "2", "40.0", "2")]


@pytest.mark.parametrize(("day", "hours"), [("2027-03-28", 23), ("2027-10-31", 25)])
def test_daylight_saving_neither_drops_nor_repeats_an_hour(tmp_path, day, hours):
    with watching(tmp_path, day) as until:
        for hour in range(hours):
            until(3600 * (hour + 1), LineCrossed(3600 * hour + 1, hour, "door", "in"))
    rows = cells(counts(tmp_path, "hour"), "door", "start", "in", "observed")
    assert len(set(rows)) == hours and {row[1:] for row in rows} == {("1", "1")}
    assert [row[0][11:] for row in rows[2:4]] == {
        23: ["03:00:00+02:00", "04:00:00+02:00"],
        25: ["02:00:00+02:00", "02:00:00+01:00"],
    }[hours]
    assert cells(counts(tmp_path), "door", "in", "observed") == [(str(hours), "1")]
    assert datetime.fromisoformat(counts(tmp_path, "week")[0]["start"]).strftime("%a %H") == "Mon 00"
    with pytest.raises(InputError, match="add its offset"):
        parse_time(f"{day} 2:30", "--start", exact=True)


def test_a_line_is_unobserved_before_it_was_drawn(tmp_path):
    for day, lines in (("2027-01-04", {"door": LINE}), ("2027-01-05", {"door": LINE, "back": Line([(1, 0), (0, 1)])})):
        with watching(tmp_path, day, Layout(lines=lines)) as until:
            until(43_200)
    assert cells(counts(tmp_path), "back", "in", "observed") == [("", "0"), ("0", "0.5")]


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", "007", "1-2", "1e5", "TRUE", "'a"])
def test_a_name_that_a_spreadsheet_would_not_leave_alone_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


def test_the_command_writes_names_as_text_and_accents_for_excel(tmp_path):
    with watching(tmp_path, "2027-01-04", Layout(lines={'=é,"x";@y': LINE, "1st floor": LINE})) as until:
        until(60, LineCrossed(1, 1, '=é,"x";@y', "in"))
    for words, names in (([], ["'=é,\"x\";'@y", "1st floor"]), (["--events"], ["", "'=é,\"x\";'@y"])):
        with (tmp_path / "a.csv").open("w") as file:
            subprocess.run([*COMMAND, "history", "--state", tmp_path, *words], stdout=file, check=True)
        text = (tmp_path / "a.csv").read_text()
        assert text[0] == "\ufeff" and [row["name"] for row in csv.DictReader(text.splitlines())] == names


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("history --from 04/01/2027", "give a time such as"),
        ("history --from 2027-01-04 --to 2027-01-04", "must be later"),
        ("history --from 1980-01-01 --by minute", "choose a shorter time"),
        ("history --to 9999-01-01", "the year must be"),
        ("history --state missing", "No such file"),
        ("report --output journal.sqlite", "would overwrite"),
        ("report --output a.html --state /", "no history yet"),
    ],
)
def test_bad_input_is_one_line(tmp_path, monkeypatch, capsys, words, cause):
    with watching(tmp_path, "2027-01-04") as until:
        until(60)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STATE_DIRECTORY", ".")
    assert main(words.split()) == 1
    out, err = capsys.readouterr()
    assert out == "" and cause in err and err.count("\n") == 1


def test_recordings_that_overlap_count_the_shared_time_once(tmp_path):
    for start, shade in ((20, 1), (0, 2), (10, 3)):
        with Journal(tmp_path) as journal:
            recording = Recording(journal, Counter(SHOP), at("2027-01-04T09:00") + start, None)
            for second in range(31):
                recording.watch(Frame(*[np.full((2, 2), shade, np.uint8)] * 3, second, (2, 2)), "ok")
                if second % 10 == 5:
                    recording.add(crossing := LineCrossed(second, 1, "door", "in"), EventIds().describe(crossing))
            remark = recording.save(Retention())
    assert "already covers" in remark and crossings(tmp_path) == {("2027-01-04", "door"): (5, 0)}
    assert record(tmp_path).totals.lines == {"door": {"in": 5, "out": 0}}
    assert float(counts(tmp_path, "minute")[0]["observed"]) == pytest.approx(50 / 60, abs=0.02)


def test_the_minutes_of_a_day_add_up_to_its_hours(tmp_path):
    with Journal(tmp_path) as journal:
        simulate(journal, SHOP, at("2027-01-04T00:00"), at("2027-01-05T00:00"), 3000, outages=False)

    def entries_by_hour(unit):
        rows = [row for row in counts(tmp_path, unit) if row["name"] == "door"]
        return [sum(int(row["in"] or 0) for row in rows if int(row["start"][11:13]) == hour) for hour in range(24)]

    assert entries_by_hour("minute") == entries_by_hour("hour") and sum(entries_by_hour("hour")) > 1000
