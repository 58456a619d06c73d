"""What the journal keeps, and what becomes of a damaged one."""

import json
import random
import shutil
import sqlite3
import time
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tracker.counting import Layout, Line, Totals
from edge_tracker.errors import InputError
from edge_tracker.history.journal import Journal
from edge_tracker.history.report import report_html
from edge_tracker.history.retention import Retention
from edge_tracker.history.simulation import simulate
from tests.rigs.journals import counts, crossings, entries, record

RELEASED = Path(__file__).with_name("totals-0.1.0.json").read_bytes()
"""Written by release 0.1.0 itself."""
LAYOUT = Layout(lines={"door": Line([(0, 0), (1, 1)])})
START, DAY = 1_798_761_600, 86_400
TOTALS = Totals({"door": {"in": 7, "out": 4}}, 3)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Journal(folder := tmp_path_factory.mktemp("state")) as journal:
        journal.record.totals = TOTALS
        simulate(journal, LAYOUT, START, START + 2 * DAY - 1, 60)
        journal.back_up()
    return folder


@pytest.fixture
def state(original, tmp_path):
    return shutil.copytree(original, tmp_path / "state")


def test_totals_of_the_first_release_are_migrated_whole(tmp_path):
    (tmp_path / "totals.json").write_bytes(RELEASED)
    for _ in range(2):
        with Journal(tmp_path) as journal:
            assert journal.damage is journal.failure is None
    kept = record(tmp_path)
    fields = {"lines": kept.totals.lines, "room": kept.totals.room, "last_reset": kept.last_reset}
    assert {"version": 1, **fields, "name": kept.name, "entities": kept.entities} == json.loads(RELEASED)
    assert (tmp_path / "totals.migrated.json").read_bytes() == RELEASED and not (tmp_path / "totals.json").exists()


@settings(max_examples=25)
@given(start=st.integers(0, 130), length=st.integers(1, 99), junk=st.binary(max_size=4))
def test_a_damaged_totals_file_is_kept_aside_and_reported(tmp_path_factory, start, length, junk):
    folder, data = tmp_path_factory.mktemp("state"), RELEASED[:start] + junk + RELEASED[start + length :]
    (folder / "totals.json").write_bytes(data)
    with Journal(folder) as journal:
        (kept,) = folder.glob("totals.*")
        assert kept.read_bytes() == data
        if journal.damage:
            assert kept.name in journal.damage and journal.record.totals == Totals()
        else:
            assert journal.record.totals.room == json.loads(data)["room"]


def test_files_of_a_later_release_are_refused_and_left_alone(tmp_path, state):
    (tmp_path / "totals.json").write_text('{"version": 2}')
    with closing(sqlite3.connect(state / "journal.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    for path in (tmp_path / "totals.json", state / "journal.sqlite"):
        before = path.read_bytes()
        with pytest.raises(InputError, match="a later release wrote it"):
            Journal(path.parent)
        assert path.read_bytes() == before


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def make_huge(path):
    with path.open("wb") as file:
        file.truncate(1 << 33)


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": Path.unlink,
    "text": lambda path: path.write_text("not a journal\n" * 99),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "huge": make_huge,
    "a total": lambda path: path.write_bytes(path.read_bytes().replace(b'"in":7', b'"in":1')),
    "a page": lambda path: overwrite(path, 30 * 1024, bytes(4096)),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_after_damage_the_last_good_copy_is_used(state, original, how):
    DAMAGE[how](state / "journal.sqlite")
    assert counts(state) == counts(original)
    tracemalloc.start()
    with Journal(state) as journal:
        assert "journal.sqlite" in journal.damage and journal.failure is None
        journal.add({"type": "test"}, START, 0, published=True)
        journal.commit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert record(state).totals == TOTALS and counts(state) == counts(original) and peak < 5 << 20
    assert entries(state, "test")[0]["number"] == str(record(original).last_number + 1)
    assert len(list(state.glob("journal.damaged-*.sqlite"))) == (how != "deleted")
    with Journal(state) as journal:
        assert journal.damage is None


def test_events_on_either_side_of_the_damage_are_salvaged(state, original):
    data = (state / "journal.sqlite").read_bytes()
    overwrite(state / "journal.sqlite", data.index(b'-150","type"') // 1024 * 1024, bytes(1024))
    with pytest.raises(InputError, match="damaged"):
        entries(state)
    with Journal(state):
        assert 0 < len(entries(original)) - len(entries(state)) < 20


@pytest.mark.parametrize("rounds", [15, pytest.param(1500, marks=pytest.mark.long)])
def test_random_damage_is_read_refused_or_repaired(original, tmp_path, rounds):
    chance = random.Random(rounds)
    for _ in range(rounds):
        shutil.rmtree(state := tmp_path / "state", ignore_errors=True)
        path = shutil.copytree(original, state) / "journal.sqlite"
        for _ in range(chance.choice([1, 3, 30])):
            reach = chance.choice([9000, path.stat().st_size])
            overwrite(path, chance.randrange(reach), chance.randbytes(chance.choice([1, 1, 8, 500])))
        for read in (counts, entries, report_html):
            try:
                read(state)
            except InputError as error:
                assert str(state) in str(error) or "shorter time" in str(error)
        try:
            journal = Journal(state)
        except InputError as error:
            assert "later release" in str(error)
            continue
        with journal:
            journal.events_after(0, 10_000)
            journal.add({"type": "test"}, START, 0, published=True)
            journal.back_up()
            assert journal.failure is None and record(state).totals == TOTALS


def test_a_journal_that_cannot_be_written_is_still_read(state, monkeypatch):
    def refuse(_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr("edge_tracker.history.database.open_to_write", refuse)
    with Journal(state) as journal:
        journal.add({"type": "test"}, START, 0, published=True)
        journal.commit()
        assert "Read-only" in journal.failure and journal.record.totals == TOTALS
        numbers = [event["number"] for event in journal.events_after(0, 9999)]
        assert numbers == list(range(1, record(state).last_number + 2))


def test_with_both_copies_damaged_both_are_kept_and_the_loss_is_named(state):
    for name in ("journal", "spare"):
        (state / f"{name}.sqlite").write_text("rubbish" * 99)
    with pytest.raises(InputError, match=r"is damaged .* and so is the spare copy"):
        counts(state)
    with Journal(state) as journal:
        assert "totals start from zero" in journal.damage
    assert [path.read_text() for path in state.glob("*.damaged-*.sqlite")] == ["rubbish" * 99] * 2


def test_a_damaged_spare_is_made_anew_bit_by_bit(state, original, monkeypatch):
    monkeypatch.setattr("edge_tracker.history.spare.MOST_ROWS", 100)
    (state / "spare.sqlite").write_text("rubbish")
    with Journal(state) as journal:
        assert journal.back_up()
        while journal.back_up():
            pass
    (state / "journal.sqlite").unlink()
    assert counts(state) == counts(original)


def test_old_events_go_and_their_counts_stay_whatever_the_clock_says(tmp_path, monkeypatch):
    with Journal(tmp_path) as journal:
        simulate(journal, LAYOUT, START, START + 6 * DAY - 1, 20)
        before = crossings(tmp_path)
        monkeypatch.setattr(time, "time", lambda: START + 999 * DAY)
        while journal.trim(Retention(event_days=3)):
            pass
    assert len({row["time"][:10] for row in entries(tmp_path)}) == 4
    assert crossings(tmp_path) == before and len(before) == 6


def test_past_its_size_the_oldest_events_go_before_any_count(state, original, monkeypatch):
    monkeypatch.setattr("edge_tracker.history.retention.MOST_ROWS", 50)
    with Journal(state) as journal:
        while journal.trim(Retention(megabytes=0.05)):
            pass
        assert 0 < len(entries(state, "line_crossed")) < len(entries(original, "line_crossed"))
        assert entries(state)[-1] == entries(original)[-1] and counts(state) == counts(original)
        while journal.trim(Retention(megabytes=0)):
            pass
    assert counts(state) == [] and record(state).totals == TOTALS
