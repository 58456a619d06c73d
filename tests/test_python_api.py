"""The examples of docs/python-api.md, and the names that they use."""

import dataclasses
import json
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

import edge_tracker
from edge_tracker import Box, InputError, Layout, Line, Pipeline, Track, Zone, as_detections, load_config
from edge_tracker.cli import main
from tests.rigs.videos import DOOR, MIDDLE

PAGE = (Path(__file__).parents[1] / "docs/python-api.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
PRINTED = [r"1 moving Box\(", r"\{'in': 1, 'out': 0\}", r"^[12]\.\d s in middle\n$", r"\[1\] \[\["]


@pytest.fixture
def folder(tmp_path, monkeypatch, walk_video):
    monkeypatch.chdir(tmp_path)
    Path("hall.mp4").symlink_to(walk_video)
    Path("config.toml").write_text(DOOR + MIDDLE)


@pytest.mark.parametrize(("example", "printed"), list(zip(EXAMPLES, PRINTED, strict=True)), ids=range(len(PRINTED)))
def test_an_example_prints_what_it_should(folder, capsys, monkeypatch, example, printed):
    if not find_spec("supervision"):  # it would bring a second OpenCV
        monkeypatch.setitem(sys.modules, "supervision", SimpleNamespace(Detections=SimpleNamespace))
    exec(example, {})
    assert re.search(printed, capsys.readouterr().out)


def test_play_gives_the_events_of_the_command(folder, capsys):
    assert main(["track", "hall.mp4", "--config", "config.toml"]) == 0
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    events = list(Pipeline(load_config("config.toml").layout).play("hall.mp4"))
    assert len(events) == 5
    for event, line in zip(events, printed, strict=True):
        fields = {"type": event.type, **dataclasses.asdict(event)}
        assert {key: line[key] for key in fields} == pytest.approx(fields, abs=0.051)


def test_every_public_name_loads_and_is_documented():
    assert [name for name in edge_tracker.__all__ if getattr(edge_tracker, name).__name__ not in PAGE] == []


def test_detections_have_corners_and_keep_their_shape_when_there_are_none():
    arrays = as_detections([Track(7, Box(10, 20, 30, 40), (0, 0), 0.5)])
    expected = {"xyxy": [[10, 20, 40, 60]], "confidence": [0.5], "class_id": [0], "tracker_id": [7]}
    assert {key: array.tolist() for key, array in arrays.items()} == expected
    assert as_detections([])["xyxy"].shape == (0, 4)


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (Layout(lines={"door": Line([(320, 0), (320, 480)])}), "line 'door' needs .* from 0 to 1"),
        (Layout(lines={"door": Line([(0.5, 0.5), (0.5, 0.5)])}), "2 or more different points"),
        (Layout(lines={"door": Line([0, 0, 1, 1])}), r"points \(x, y\)"),
        (Layout(lines={"door": Line([(0, 0), (1, 1)], "head")}), "the anchor must be"),
        (Layout(zones={"sofa": Zone([(0, 0), (1, 1)])}), "zone 'sofa' needs 3"),
        (Layout(room_lines=["back"]), "no line 'back'"),
    ],
)
def test_a_layout_that_cannot_count_is_refused(layout, cause):
    with pytest.raises(InputError, match=cause):
        Pipeline(layout)
