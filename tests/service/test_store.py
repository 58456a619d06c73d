import io
import tracemalloc
import zipfile

import pytest

from edge_tracker import Tracker
from edge_tracker.counting import Totals
from edge_tracker.errors import InputError
from edge_tracker.service.store import Store


def test_huge_files_are_refused_within_a_cap_on_memory(tmp_path, caplog):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mean.npy", bytes(64 << 20))
    (tmp_path / "scene.npz").write_bytes(bomb.getvalue())
    with (tmp_path / "totals.json").open("wb") as file:
        file.truncate(1 << 32)
    tracker = Tracker()
    tracemalloc.start()
    with Store(tmp_path) as store:
        assert store.journal.record.totals == Totals()
        store.load_scene(tracker, occupants=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 << 20
    assert "scene.npz cannot be used, so the scene is learned afresh" in caplog.text


def test_a_folder_serves_one_process_at_a_time(tmp_path):
    with Store(tmp_path), pytest.raises(InputError, match="another edge-tracker is using it"):
        Store(tmp_path)
