"""Several cameras on one device."""

import pytest

from edge_tracker.cli import main
from edge_tracker.config import load_config
from edge_tracker.counting import Layout, Line
from edge_tracker.history.journal import Journal
from edge_tracker.history.simulation import simulate
from edge_tracker.installed import Installed
from tests.rigs.processes import ROOT
from tests.rigs.videos import DOOR


@pytest.fixture
def two_cameras(tmp_path, monkeypatch):
    monkeypatch.setattr("edge_tracker.installed.CONFIG_FOLDER", tmp_path / "etc")
    monkeypatch.setattr("edge_tracker.installed.INSTALLED_STATE", tmp_path / "state")
    for name, text in (("main", ""), ("back", DOOR)):
        camera = Installed(name)
        camera.config.parent.mkdir()
        camera.config.write_text(text)
        camera.state.mkdir()
        with Journal(camera.state) as journal:
            simulate(journal, Layout({}, {f"{name} door": Line([(0, 0), (1, 1)])}), 1.8e9, 1.8e9 + 60, 0)


def test_each_command_takes_the_camera_that_is_named(two_cameras, capsys, tmp_path):
    for name, lines in (("main", 0), ("back", 1)):
        assert main(["check", "--camera", name]) == main(["history", "--camera", name]) == 0
        out = capsys.readouterr().out
        assert f"lines: {lines}" in out and f"{name} door" in out
        assert main(["report", "--camera", name, "--output", str(tmp_path / "report.html")]) == 0
        assert f"{name} door" in (tmp_path / "report.html").read_text()


def test_record_takes_the_camera_that_is_named(two_cameras, tmp_path, walk_video):
    Installed("back").config.write_text(f'[camera]\nsource = "{walk_video}"')
    assert main(["record", "--camera", "main", "--seconds", "0.3", "--output", str(tmp_path / "main.mp4")]) == 1
    assert main(["record", "--camera", "back", "--seconds", "0.3", "--output", str(tmp_path / "back.mp4")]) == 0
    assert [path.name for path in tmp_path.glob("*.mp4")] == ["back.mp4"]


def test_an_unknown_or_ambiguous_choice_is_refused(two_cameras, capsys):
    assert main(["setup", "--camera", "bak"]) == main(["history", "--camera", "back", "--state", "x"]) == 1
    errors = capsys.readouterr().err
    assert "no camera 'bak', only main, back" in errors and "either --camera or --state" in errors


def test_their_default_names_differ_and_the_first_keeps_its_own(two_cameras, tmp_path):
    (tmp_path / "alone.toml").touch()
    alone = load_config(tmp_path / "alone.toml").device_name
    assert [load_config(Installed(name).config).device_name for name in ("main", "back")] == [alone, f"{alone}-back"]


def test_the_template_is_the_same_unit_in_each_cameras_own_places():
    def settings(name):
        lines = (ROOT / "systemd" / name).read_text().splitlines()
        return "\n".join(line for line in lines if not line.startswith(("#", "Description")))

    first, other = Installed(), Installed("%i")
    expected = settings(first.unit).replace(str(first.config.parent), str(other.config.parent))
    expected = expected.replace(f"StateDirectory={first.state.name}", f"StateDirectory={other.state.name}")
    assert settings("edge-tracker@.service") == expected
