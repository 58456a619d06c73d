import re
import resource
import signal

import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.scenes import Scene
from edge_tracker.sources import camera
from edge_tracker.sources.video import VideoFile
from edge_tracker.sources.writer import write_video
from tests.rigs.processes import COMMAND, eventually, running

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


def size(path):
    return path.stat().st_size if path.exists() else 0


def test_the_clip_is_what_the_tracker_sees(tmp_path):
    assert main([*RECORD, "--seconds", "0.45"]) == 0
    recorded, seen = read(tmp_path / "clip.mp4"), read(tmp_path / "camera.mp4", rotate=90)[:5]
    assert [frame.seconds for frame in recorded] == pytest.approx([frame.seconds for frame in seen], abs=0.002)
    assert recorded[0].size == (216, 288)
    assert np.abs(recorded[0].y.astype(int) - seen[0].y).mean() < 2


def test_ctrl_c_ends_the_clip_early_and_keeps_it(tmp_path):
    with running(*COMMAND, *RECORD) as process:
        eventually(lambda: size(tmp_path / "clip.mp4") > 2000)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert 10 <= len(read(tmp_path / "clip.mp4")) < 100


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
def test_a_kill_leaves_a_clip_that_plays(tmp_path, name):
    with running(*COMMAND, *RECORD, "--output", name):
        eventually(lambda: size(tmp_path / name) > 2000)
    assert 10 <= len(read(tmp_path / name)) < 100


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mov", "clip.mkv"])
def test_a_full_disk_leaves_a_clip_that_plays(tmp_path, monkeypatch, capsys, name):
    chance, limits = np.random.default_rng(0), resource.getrlimit(resource.RLIMIT_FSIZE)
    images = chance.integers(0, 256, (100, 96, 128, 3), np.uint8)
    frames = (Frame.from_bgr(image, number / 10) for number, image in enumerate(images))
    monkeypatch.setattr(camera, "connect", lambda _: frames)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        assert main([*RECORD, "--output", name]) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    said = re.search(
        rf"cannot write {name}: File too large; the first (\d+) seconds are saved", capsys.readouterr().err
    )
    assert read(tmp_path / name)[-1].seconds >= int(said[1]) - 1.5 > 0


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
