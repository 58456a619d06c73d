import io

import numpy as np
import pytest

from edge_tracker import InputError
from edge_tracker.tracking.layers.shapes import BUILT_IN, ShapeModel


def changed(path, **changes):
    arrays = dict(np.load(io.BytesIO(ShapeModel.load("upright").to_bytes()))) | changes
    np.savez_compressed(path, **{name: value for name, value in arrays.items() if value is not None})
    return path


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_model_comes_back_from_its_file_unchanged(tmp_path, name):
    data = ShapeModel.load(name).to_bytes()
    (tmp_path / "model.npz").write_bytes(data)
    assert ShapeModel.load(tmp_path / "model.npz").to_bytes() == data


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, "format version 2"),
        ({"means": None}, "has no 'means'"),
        ({"means": np.zeros((4, 64, 32))}, "poses is empty"),
        ({"means": np.full((4, 64, 32), np.nan)}, "values from 0 to 1"),
        ({"transitions": np.zeros(3)}, "transitions must have shape"),
        ({"kind": "boat"}, "kind must be"),
        ({"patch_width": 0}, "patch width"),
        ({"means": np.array([{}], object)}, "damaged"),
        ({"means": np.zeros(1 << 24, np.uint8)}, "at most 1 MB"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        ShapeModel.load(changed(tmp_path / "model.npz", **changes))


def test_a_missing_model_lists_the_built_in_ones(tmp_path):
    with pytest.raises(InputError, match="no such file, and not one of upright, overhead, vehicle"):
        ShapeModel.load(tmp_path / "uprihgt")


def test_random_damage_is_refused_or_harmless(tmp_path):
    chance, whole, path = np.random.default_rng(0), ShapeModel.load("vehicle").to_bytes(), tmp_path / "model.npz"
    for trial in range(300):
        data = bytearray(whole[: chance.integers(len(whole))] if trial % 5 == 0 else whole)
        for place in chance.integers(len(data) or 1, size=2 * bool(data)):
            data[place] = chance.integers(256)
        path.write_bytes(data)
        try:
            assert ShapeModel.load(path).to_bytes() == whole
        except InputError as error:
            assert "\n" not in str(error)
