import signal
import subprocess
import sys
import time

import av
import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.errors import InputError
from edge_tracker.scenes import Scene
from edge_tracker.sources import camera
from edge_tracker.sources.video import VideoFile
from edge_tracker.sources.writer import write_video

RECORD = ["record", "--config", "hall.toml", "--output", "clip.mp4"]


@pytest.fixture(autouse=True)
def hall(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    image = Scene([], seconds=1).shot(0, (400, 300)).image
    with write_video(tmp_path / "camera.mp4", 10) as video:
        for _ in range(100):
            video.write(image)
    (tmp_path / "hall.toml").write_text('[camera]\nsource = "camera.mp4"\nrotate = 90\n')


def read(path, rotate=0):
    with VideoFile(path, rotate=rotate) as video:
        return list(video)


def test_the_clip_is_what_the_tracker_sees(tmp_path):
    assert main([*RECORD, "--seconds", "0.45"]) == 0
    recorded, seen = read(tmp_path / "clip.mp4"), read(tmp_path / "camera.mp4", rotate=90)[:5]
    assert [frame.seconds for frame in recorded] == pytest.approx([frame.seconds for frame in seen], abs=0.002)
    assert recorded[0].size == (216, 288)
    assert np.abs(recorded[0].y.astype(int) - seen[0].y).mean() < 2


def test_ctrl_c_ends_the_clip_early_and_keeps_it(tmp_path):
    with subprocess.Popen([sys.executable, "-m", "edge_tracker", *RECORD]) as process:
        while process.poll() is None and not any(tmp_path.glob(".draft-*")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert 0 < av.open("clip.mp4").streams.video[0].frames < 100


def test_a_camera_that_fails_part_way_leaves_what_it_gave(tmp_path, monkeypatch, capsys):
    def failing(_):
        yield from read(tmp_path / "camera.mp4")[:31]
        raise InputError("camera unplugged")

    monkeypatch.setattr(camera, "connect", failing)
    assert main(RECORD) == 1
    assert "camera unplugged; the first 3 seconds are saved" in capsys.readouterr().err
    assert len(read(tmp_path / "clip.mp4")) == 31


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--output camera.mp4", "exists"), ("--seconds nan", "--seconds must be"), ("--config gone.toml", "gone.mp4")],
)
def test_a_failed_run_says_why_and_changes_nothing(tmp_path, capsys, arguments, cause):
    (tmp_path / "gone.toml").write_text('[camera]\nsource = "gone.mp4"\n')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(RECORD + arguments.split()) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
