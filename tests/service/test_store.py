import io
import json
import tracemalloc
import zipfile
from datetime import datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_tracker import Tracker
from edge_tracker.counting import Totals
from edge_tracker.errors import InputError
from edge_tracker.service.daily import reset_if_due
from edge_tracker.service.store import Record, Store

FIRST_RELEASE = b'{"version": 1, "lines": {"door": {"in": 7, "out": 4}}, "room": 3, "last_reset": "2027-01-02"}'
counts = st.integers(0, 2**70)
totals = st.builds(Totals, st.dictionaries(st.text(), st.fixed_dictionaries({"in": counts, "out": counts})), counts)


def load(folder, data):
    (folder / "totals.json").write_bytes(data)
    with Store(folder) as store:
        return store.load_record(), store.damage


def test_totals_of_the_first_release_open(tmp_path):
    assert load(tmp_path, FIRST_RELEASE) == (Record(Totals({"door": {"in": 7, "out": 4}}, 3), "2027-01-02"), None)


@given(totals=totals)
def test_totals_come_back_as_they_were_saved(tmp_path, totals):
    with Store(tmp_path) as store:
        store.save_record(record := Record(totals, "2027-01-02", "entrée", ["sensor-count"]))
        assert store.load_record() == record


def test_totals_are_written_only_when_they_change(tmp_path):
    load(tmp_path, FIRST_RELEASE)
    with Store(tmp_path) as store:
        store.save_record(store.load_record())
    assert (tmp_path / "totals.json").read_bytes() == FIRST_RELEASE


@given(start=st.integers(0, len(FIRST_RELEASE)), length=st.integers(1, 99), junk=st.binary(max_size=4))
def test_damaged_totals_are_kept_aside_and_reported(tmp_path_factory, start, length, junk):
    folder, data = tmp_path_factory.mktemp("state"), FIRST_RELEASE[:start] + junk + FIRST_RELEASE[start + length :]
    try:
        record, damage = load(folder, data)
    except InputError as error:
        assert "later release" in str(error)
        return
    (kept,) = folder.iterdir()
    assert kept.read_bytes() == data
    assert (kept.name in damage and record == Record()) if damage else record.totals.room == json.loads(data)["room"]


def test_totals_of_a_later_release_are_refused_and_left_alone(tmp_path):
    with pytest.raises(InputError, match=r"totals\.json: a later release wrote it"):
        load(tmp_path, b'{"version": 2}')
    assert (tmp_path / "totals.json").read_bytes() == b'{"version": 2}'


def test_huge_files_are_refused_within_a_cap_on_memory(tmp_path, caplog):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mean.npy", bytes(64 << 20))
    (tmp_path / "scene.npz").write_bytes(bomb.getvalue())
    with (tmp_path / "totals.json").open("wb") as file:
        file.truncate(1 << 32)
    tracker = Tracker()
    tracemalloc.start()
    with Store(tmp_path) as store:
        assert store.load_record() == Record()
        store.load_scene(tracker, occupants=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 << 20
    assert "scene.npz cannot be used, so the scene is learned afresh" in caplog.text


def test_a_folder_serves_one_process_at_a_time(tmp_path):
    with Store(tmp_path), pytest.raises(InputError, match="another edge-tracker is using it"):
        Store(tmp_path)


def resets(record, *moments):
    ran = []
    for moment in moments:
        record.totals.room = 5
        reset_if_due(record, time(3), datetime.fromisoformat(moment))
        ran.append(record.totals.room == 0)
    return ran


def test_the_daily_reset_runs_once_a_day():
    moments = "2027-01-01 12:00", "2027-01-02 02:59", "2027-01-02 03:00", "2027-01-02 23:00", "2027-01-03 03:01"
    assert resets(Record(), *moments) == [False, False, True, False, True]


def test_a_reset_missed_while_off_runs_once_however_the_clock_steps():
    moments = "1970-01-01 00:00", "2027-01-05 03:30", "2027-01-05 02:30", "2027-01-05 03:30"
    assert resets(Record(last_reset="2027-01-02"), *moments) == [False, True, False, False]
    assert resets(Record(last_reset="2027-01-05"), *moments) == [False] * 4
