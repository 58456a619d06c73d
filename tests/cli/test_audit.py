import os
import re
import subprocess
from pathlib import Path

import pytest

from edge_tracker.cli import main
from edge_tracker.sources.video import VideoFile
from tests.rigs.videos import DOOR, MIDDLE

PAGE = (Path(__file__).parents[2] / "docs/audit.md").read_text()
RECORDING, SHEET, COMMAND, OUTPUT = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def audit(tmp_path, monkeypatch, capsys, walk_video):
    monkeypatch.chdir(tmp_path)
    Path("hall.mp4").write_bytes(walk_video.read_bytes())
    Path("config.toml").write_text(DOOR)
    Path("zones.toml").write_text(MIDDLE)

    def run(sheet, *words):
        Path("mine.csv").write_text(sheet)
        return main([*COMMAND.split()[1:], *words]), *capsys.readouterr()

    return run


def test_the_example_gives_its_output_and_its_clip(audit):
    assert audit(SHEET) == (0, OUTPUT, "")
    with VideoFile(Path("hall-audit/0m05s.mp4")) as clip:
        assert len(list(clip)) == 35  # from 2.5 s to the end


def test_full_agreement_leaves_no_folder(audit):
    assert "100.0% (1 of 1" in audit("seconds,direction\n4,in\n")[1]
    assert not Path("hall-audit").exists()


def test_a_line_drawn_the_other_way_is_pointed_out(audit):
    out = audit("seconds,direction\n4,out\n", "--clips", "seen")[1]
    assert "reverse its points" in out and "false in, door" in out and "missed out, door" in out
    assert [path.name for path in Path("seen").iterdir()] == ["0m03s.mp4"]


@pytest.mark.parametrize(
    ("sheet", "words", "cause"),
    [
        ("seconds,direction\n00:03:00,in\n", [], "row 2: 180 s is after the video's end at 6 s; a spreadsheet"),
        (SHEET, ["--config", "zones.toml"], "no line to audit"),
        (SHEET, ["--counts", "missing.csv"], "counts missing.csv: No such file"),
        (SHEET, ["--tolerance", "nan"], "--tolerance must be"),
        (SHEET, ["--clips", "hall.mp4"], "not a folder"),
    ],
)
def test_bad_input_is_one_line(audit, sheet, words, cause):
    code, out, err = audit(sheet, *words)
    assert (code, out, err.count("\n")) == (1, "", 1) and cause in err


def test_the_recipe_for_recording_starts_the_service_again_after_a_hang_up(tmp_path):
    stand_ins = {"sudo": 'exec "$@"', "systemctl": 'echo "$1"', "edge-tracker": 'echo "$1"; kill -HUP $PPID; exit 1'}
    for name, script in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "sh").symlink_to("/bin/sh")
    done = subprocess.run(RECORDING, shell=True, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True)
    assert done.stdout.split() == [b"stop", b"record", b"start"]
