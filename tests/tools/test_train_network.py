import json
import subprocess
import sys
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

from edge_tracker import InputError
from edge_tracker.scenes import Scene
from edge_tracker.tracking.detection.network import Network
from tools.network.drawn import draw_pictures
from tools.network.pictures import CROWD, Labelled, read_folder
from tools.network.validation import average_precision

CATEGORIES = [
    {"id": 7, "name": "person"},
    {"id": 8, "name": "dog", "supercategory": "animal"},
    {"id": 9, "name": "cup"},
]


@pytest.fixture(scope="module")
def drawn():
    blank = Labelled("blank", cv2.imencode(".png", Scene([], 1).shot(0).image)[1].tobytes(), np.zeros((0, 5)), False)
    return [blank, *draw_pictures(30, [blank])]


def write_folder(folder, pictures, annotations):
    for picture in pictures:
        (folder / f"{picture.name}.jpg").write_bytes(picture.encoded)
    images = [{"id": number, "file_name": f"{picture.name}.jpg"} for number, picture in enumerate(pictures)]
    (folder / "boxes.json").write_text(
        json.dumps({"images": images, "annotations": annotations, "categories": CATEGORIES})
    )
    return folder


def test_a_folder_gives_people_animals_and_crowds_and_nothing_else(tmp_path, drawn):
    notes = [{"image_id": 0, "category_id": kind, "bbox": [1, 2, 3, 4]} for kind in (7, 8, 9)]
    (picture,) = read_folder(write_folder(tmp_path, drawn[:1], [*notes, notes[0] | {"iscrowd": 1}]))
    assert picture.boxes.tolist() == [[1, 2, 4, 6, kind] for kind in (0, 1, CROWD)]


def test_a_missing_picture_is_named(tmp_path, drawn):
    write_folder(tmp_path, drawn[:1], [])
    (tmp_path / "blank.jpg").unlink()
    with pytest.raises(InputError, match=r"blank\.jpg"):
        read_folder(tmp_path)


def test_the_shipped_network_finds_drawn_people(drawn):
    assert average_precision(None, drawn) > 0.6


@pytest.mark.long
@pytest.mark.skipif(not find_spec("torch"), reason="needs the network extra")
def test_training_resumes_and_writes_a_network_that_the_product_runs(tmp_path, drawn):
    notes = [{"image_id": number, "category_id": 7, "bbox": [9, 9, 40, 90]} for number in range(1, len(drawn))]
    output = tmp_path / "out" / "people.onnx"
    command = [sys.executable, "-m", "tools.train_network", write_folder(tmp_path, drawn, notes), "--output", output]
    runs = [
        subprocess.run([*command, "--drawings", "4", "--steps", steps], capture_output=True, text=True)
        for steps in "23"
    ]
    assert "step 3: loss" in runs[1].stdout, runs[1].stderr
    assert "2/3" in runs[1].stderr
    assert Network(output).ask(np.zeros((64, 96, 3), np.uint8)).planes.shape == (8, 8, 12)
