import json
import os
import pty
import subprocess
import sys
import termios

import cv2
import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.sources.video import VideoFile
from tests.rigs.journals import counts, record
from tests.rigs.processes import COMMAND
from tests.rigs.videos import DOOR, MIDDLE


@pytest.fixture
def track(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "door.toml").write_text(DOOR + MIDDLE)
    return lambda *words: (main(["track", *map(str, words)]), *capsys.readouterr())


def test_events_tracks_and_a_rendering_come_from_one_pass(track, walk_video, tmp_path):
    code, out, err = track(walk_video, "--config", "door.toml", "--mot", "tracks.txt", "--render", "seen.mp4")
    events = [json.loads(line) for line in out.splitlines()]
    assert (code, err) == (0, "")
    kinds = ["track_started", "zone_entered", "line_crossed", "zone_left", "track_ended"]
    assert [event["type"] for event in events] == kinds
    assert (events[2]["direction"], events[2]["stream_seconds"]) == ("in", pytest.approx(3.36, abs=0.2))
    rows = np.loadtxt(tmp_path / "tracks.txt", delimiter=",")
    assert rows.shape[1] == 10 and 10 < rows[0, 0] < rows[-1, 0] <= 60
    assert rows[:, 2].min() >= 0 and (rows[:, 2] + rows[:, 4]).max() < 384.2
    with VideoFile(tmp_path / "seen.mp4") as seen:
        assert len(list(seen)) == 60


def test_a_folder_of_images_is_tracked_at_the_given_rate(track, walk_video, tmp_path):
    (tmp_path / "images").mkdir()
    with VideoFile(walk_video) as video:
        for number, frame in enumerate(video):
            cv2.imwrite(f"images/{number}.jpg", frame.to_bgr())
    events = map(json.loads, track("images", "--fps", 10, "--config", "door.toml")[1].splitlines())
    assert [event["stream_seconds"] for event in events if "line" in event] == [pytest.approx(3.36, abs=0.2)]


def test_a_recording_too_dark_to_count_is_not_taken_for_an_empty_one(track, tmp_path):
    (tmp_path / "images").mkdir()
    for number in range(30):
        cv2.imwrite(f"images/{number}.png", np.zeros((120, 160, 3), np.uint8))
    code, out, err = track("images", "--fps", 10)
    assert (code, out) == (0, "")
    assert "of 30 frames: their status was dark" in err


def test_a_recording_is_counted_once_and_ids_never_repeat(track, walk_video, tmp_path):
    def add(*start):
        code, out, err = track(walk_video, "--config", "door.toml", "--state", "s", *start)
        ids.extend(json.loads(line)["id"] for line in out.splitlines())
        assert code == 0 and record(tmp_path / "s").totals.lines == {"door": {"in": 1, "out": 0}}
        return err

    ids = []
    assert "--start" in add() and counts(tmp_path / "s") == []
    assert "already in the totals" in add()
    assert add("--start", "2027-01-04T09:00") == ""
    for start in ("2027-01-04T09:00", "2027-01-04T10:00"):
        assert "already in the history, from 2027-01-04T09:00:00" in add("--start", start)
    assert len(set(ids)) == len(ids) == 25
    door, middle = counts(tmp_path / "s", "minute")
    assert (door["start"][:16], door["in"], door["out"], door["room_peak"]) == ("2027-01-04T09:00", "1", "0", "1")
    assert float(door["observed"]) == pytest.approx(0.1, abs=0.01)
    assert float(middle["occupied_seconds"]) == float(middle["mean_stay_seconds"]) > 1
    assert record(tmp_path / "s").last_number == 0  # nothing for a later service to publish


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.mp4"], "video missing.mp4: No such file"),
        (["cut.mp4"], "truncated"),
        (["walk.mp4", "--shape", "door.toml"], "shape model door.toml: "),
        (["walk.mp4", "--config", "walk.mp4"], "config walk.mp4: "),
        (["walk.mp4", "--render", "walk.mp4"], "would overwrite the video"),
        (["walk.mp4", "--render", "seen.gif"], "must end in one of"),
        (["walk.mp4", "--render", "missing/seen.mp4"], "cannot write missing/seen.mp4"),
        (["walk.mp4", "--start", "04/01/2027"], "give a time such as"),
        (["walk.mp4", "--state", "door.toml"], "it is not a folder"),
    ],
)
def test_bad_input_is_one_line_and_damages_nothing(track, walk_video, tmp_path, words, cause):
    (tmp_path / "walk.mp4").write_bytes(walk_video.read_bytes())
    (tmp_path / "cut.mp4").write_bytes(walk_video.read_bytes()[:9999])
    (tmp_path / "tracks.txt").write_text("from before")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    code, out, err = track(*words, "--mot", "tracks.txt")
    assert (code, out, err.count("\n")) == (1, "", 1) and cause in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_terminal_shows_progress_and_events_stay_clean(walk_video):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    done = subprocess.run([*COMMAND, "track", walk_video], stdout=subprocess.PIPE, stderr=terminal, check=True)
    assert b"0/60" in os.read(screen, 999)
    assert [json.loads(line)["type"] for line in done.stdout.splitlines()] == ["track_started", "track_ended"]


@pytest.mark.parametrize("words", [[], ["track"], ["run"], ["check"], ["history"], ["report"], ["audit"]])
def test_help_loads_nothing_heavy(words):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *words, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "argparse" in loaded and not loaded & {"numpy", "cv2", "av", "pydantic"}
