import json
import re
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.scenes import Person, Route, Scene
from edge_tracker.sources.writer import write_video
from edge_tracker.tracking.layers.shapes import ShapeModel


def film(path, scene):
    with write_video(path, 10) as video:
        for shot in scene.shots((288, 216)):
            video.write(shot.image)
    return str(path)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    routes = [Route((-5.5, -0.5), start=1 + 3 * n, speed=1.6).to((5.5, 0.5)) for n in range(3)]
    people = [Person(route, look=look) for look, route in enumerate(routes)]
    return film(tmp_path_factory.mktemp("train") / "hall.mp4", Scene(people, seconds=15))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_trained_model_counts_the_walkers_and_is_reproducible(clip, tmp_path, capsys):
    assert main(["train", clip, "--output", "<b>.npz"]) == main(["train", clip, clip, "--output", "again.npz"]) == 0
    assert "4 upright poses" in capsys.readouterr().out
    assert (tmp_path / "<b>.npz").read_bytes() == (tmp_path / "again.npz").read_bytes()
    report = (tmp_path / "<b>.report.html").read_text()
    assert report.count('alt="mean"') == report.count('alt="variance"') == 4
    assert "Built-in upright" in report
    assert ShapeModel.load("again.npz").people
    assert "<b>" not in report

    (tmp_path / "hall.toml").write_text('shape = "again.npz"\n[lines.door]\npoints = [[0.5, 1.0], [0.5, 0.1]]\n')
    assert main(["track", clip, "--config", "hall.toml"]) == 0
    events = map(json.loads, capsys.readouterr().out.splitlines())
    assert [event["direction"] for event in events if event["type"] == "line_crossed"] == ["in"] * 3


def test_what_the_operator_drops_and_crops_reaches_the_model(clip, tmp_path, monkeypatch, capsys):
    def keep_the_upper_halves_of_thirty():
        paths = sorted((tmp_path / "review").iterdir())
        for path in paths:
            image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
            cv2.imwrite(str(path), image[: len(image) // 2])
        for path in paths[15:-15]:
            path.unlink()

    monkeypatch.setattr("builtins.input", keep_the_upper_halves_of_thirty)
    assert main(["train", clip, "--output", "half.npz", "--review", "review", "--poses", "2"]) == 0
    assert "from 30 silhouettes of 2 walks" in capsys.readouterr().out
    assert main(["train", "review", "--output", "later.npz", "--poses", "2"]) == 0
    assert (tmp_path / "later.npz").read_bytes() == (tmp_path / "half.npz").read_bytes()
    assert main(["train", "review", clip, "--output", "both.npz", "--kind", "vehicle"]) == 0
    assert "of 5 walks" in capsys.readouterr().out
    half, both = ShapeModel.load("half.npz"), ShapeModel.load("both.npz")
    assert np.mean(half.means) * half.patch_width > 1.4 * np.mean(both.means[0]) * both.patch_width
    assert (both.kind, both.people) == ("vehicle", False)


def test_bare_silhouettes_are_people_only_if_the_operator_says_so(tmp_path):
    (tmp_path / "shapes").mkdir()
    for number in range(12):
        image = cv2.ellipse(np.zeros((80, 60), np.uint8), (30, 40), (8 + number, 35), 0, 0, 360, (255,), -1)
        cv2.imwrite(f"shapes/{number}.png", image)
    for words, expected in (([], False), (["--people"], True), (["--people", "--kind", "vehicle"], False)):
        assert main(["train", "shapes", "--output", "shapes.npz", "--poses", "1", *words]) == 0
        assert ShapeModel.load("shapes.npz").people == expected


def test_no_people_overrules_the_network(clip):
    assert main(["train", clip, "--output", "things.npz", "--poses", "1", "--no-people"]) == 0
    assert not ShapeModel.load("things.npz").people


@pytest.mark.long
def test_the_commands_of_the_manual_run(clip, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/training.md").read_text()
    commands = [line.split() for line in re.findall(r"edge-tracker (tra(?:in|ck) [^`\n]+)", page)]
    monkeypatch.setattr("builtins.input", str)
    for name in ("hall.mp4", "road.mp4"):
        (tmp_path / name).symlink_to(clip)
    assert [main(words) for words in commands] == [0] * 5
    assert (ShapeModel.load("hall.npz").kind, ShapeModel.load("cars.npz").kind) == ("upright", "vehicle")
    assert (tmp_path / "hall-tracked.mp4").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.mp4", "missing.mp4: no such video or folder"),
        ("text.mp4", "video text.mp4"),
        ("nobody.mp4", "found 0 usable silhouettes"),
        ("notes", "notes holds no silhouette images"),
        ("nobody.mp4 --poses 17", "--poses must be 1 to 16"),
        ("nobody.mp4 --seed -1", "--seed must be"),
        ("nobody.mp4 --review notes", "name a new or empty folder"),
        ("nobody.mp4 --output nobody.mp4", "must end in .npz"),
        ("nobody.mp4 --output nowhere/new.npz", "cannot write nowhere/new.npz"),
    ],
)
def test_a_failed_run_says_why_and_changes_nothing(tmp_path, capsys, arguments, cause):
    film(tmp_path / "nobody.mp4", Scene([], seconds=0.5))
    (tmp_path / "notes").mkdir()
    for name in ("text.mp4", "old.npz", "old.report.html", "notes/keep.txt"):
        (tmp_path / name).write_text("precious")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert main(["train", "--output", "old.npz", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_without_scikit_learn_it_names_the_extra(clip, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    assert main(["train", clip, "--output", "hall.npz"]) == 1
    assert "[train]" in capsys.readouterr().err
