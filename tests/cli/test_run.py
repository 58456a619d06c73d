"""The whole service as a process: real video, tracker and broker."""

import fcntl
import json
import os
import signal
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.scenes import Scene
from tests.rigs.journals import record
from tests.rigs.processes import COMMAND, eventually, free_port, running, service
from tests.rigs.videos import DOOR, MIDDLE
from tests.rigs.webcam import Webcam


def camera(source):
    return f'name = "hall"\n[camera]\nsource = "{source}"\n'


@pytest.fixture
def empty_room():
    with Webcam([shot.image for shot in Scene([], 1).shots()], login=("ann", "s3cret@/#")) as webcam:
        webcam.section = camera(f"http://ann:s3cret@/#@{webcam.address}/live")
        yield webcam


def listening_sockets(pid):
    own = {path.readlink().name for path in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [row.split() for table in Path(f"/proc/{pid}/net").glob("tcp*") for row in table.read_text().splitlines()]
    return [row for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]


def test_a_file_is_played_once_and_its_crossing_reaches_a_subscriber(tmp_path, broker, walk_video):
    heard = broker.listen()
    with service(tmp_path, camera(walk_video) + DOOR + broker.section) as process:
        assert process.wait(60) == 0
    eventually(lambda: heard.all("availability")[-2:] == ["online", "offline"])
    assert [event["direction"] for event in heard.crossings()] == ["in"]
    assert heard.last("state")["lines"] == {"door": {"in": 1, "out": 0}}
    assert heard.all("tracks")


def test_without_a_broker_events_are_printed_and_sigterm_stops_cleanly(tmp_path, walk_video):
    (tmp_path / "a.toml").write_text(camera(walk_video))
    with subprocess.Popen([*COMMAND, "run", "--config", tmp_path / "a.toml"], stdout=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["type"] == "track_started"
        process.terminate()
        assert json.loads(process.stdout.readline())["type"] == "track_ended"
    assert process.returncode == 0


def test_a_live_camera_is_reloaded_covered_and_killed(tmp_path, broker, empty_room):
    heard, config = broker.listen(), empty_room.section + broker.section
    with service(tmp_path, config) as process:
        heard.until("state", status="ok", count=0, zones={})
        assert listening_sockets(process.pid) == []

        (tmp_path / "config.toml").write_text(config + "[zones.middle]")
        process.send_signal(signal.SIGHUP)
        eventually(lambda: "the config from before stays in use" in (tmp_path / "log").read_text())
        (tmp_path / "config.toml").write_text(config + MIDDLE)
        process.send_signal(signal.SIGHUP)
        heard.until("state", status="ok", zones={"middle": {"count": 0, "dwell_seconds": 0}})
        assert "pydantic" not in Path(f"/proc/{process.pid}/maps").read_text()

        empty_room.show([np.zeros((288, 384, 3), np.uint8)])
        heard.until("state", status="dark", count=None)
        assert heard.last("availability") == "online"
    eventually(lambda: heard.last("availability") == "offline")
    assert b"s3cret" not in b"".join([(tmp_path / "log").read_bytes(), *(heard.payload for heard in heard.messages)])


def catches(pid, number):
    return int(Path(f"/proc/{pid}/status").read_text().partition("SigCgt:")[2].split()[0], 16) >> number - 1 & 1


def test_sighup_is_caught_while_the_daemon_starts(tmp_path, empty_room):
    os.mkfifo(tmp_path / "config.toml")  # so that the start cannot get past reading it
    with service(tmp_path) as process:
        eventually(lambda: catches(process.pid, signal.SIGHUP))
        process.send_signal(signal.SIGHUP)
        with (tmp_path / "config.toml").open("w") as pipe:
            (tmp_path / "config.toml").unlink()
            (tmp_path / "config.toml").write_text(empty_room.section)
            pipe.write(empty_room.section)
        eventually(lambda: "reloading" in (tmp_path / "log").read_text())
        process.terminate()
        assert process.wait(60) == 0


def test_a_reload_that_hangs_or_is_killed_holds_up_neither_counting_nor_a_stop(tmp_path, broker, empty_room):
    heard = broker.listen()
    with service(tmp_path, empty_room.section + broker.section) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        heard.until("state", status="ok")
        (tmp_path / "config.toml").unlink()
        os.mkfifo(tmp_path / "config.toml")
        process.send_signal(signal.SIGHUP)
        os.kill(int(eventually(children.read_text)), signal.SIGKILL)
        eventually(lambda: "the config from before stays in use" in (tmp_path / "log").read_text())

        process.send_signal(signal.SIGHUP)
        reader = int(eventually(children.read_text))
        empty_room.show([np.zeros((288, 384, 3), np.uint8)])
        heard.until("state", status="dark")
        process.terminate()
        assert process.wait(60) == 0
    assert not Path(f"/proc/{reader}").exists()


def test_blocked_output_stops_neither_counting_nor_sigterm_and_loses_no_event(tmp_path, walk_video, empty_room):
    (tmp_path / "a.toml").write_text(camera(walk_video) + DOOR)
    command, (unread, full) = (*COMMAND, "run", "--config", tmp_path / "a.toml", "--state", tmp_path), os.pipe()
    os.write(full, bytes(fcntl.fcntl(full, fcntl.F_SETPIPE_SZ, 4096)))
    with running(*command, stdout=full, stderr=full) as process:
        eventually(lambda: (tmp_path / "spare.sqlite").exists() and record(tmp_path).totals.room)
        process.terminate()
        assert process.wait(60) == 0
    for end in (unread, full):
        os.close(end)
    (tmp_path / "a.toml").write_text(empty_room.section)
    with running(*command, stdout=subprocess.PIPE) as process:
        assert [json.loads(process.stdout.readline())["number"] for _ in range(3)] == [1, 2, 3]


@pytest.mark.parametrize(("config", "cause"), [("", "names no camera"), (camera("gone.mp4"), "No such file")])
def test_a_config_that_cannot_run_tells_systemd_not_to_try_again(tmp_path, config, cause):
    with service(tmp_path, config) as process:
        assert process.wait(60) == os.EX_CONFIG
    (line,) = (tmp_path / "log").read_text().splitlines()
    assert cause in line


def test_check_tries_camera_and_broker_and_draws_the_layout(tmp_path, broker, empty_room, capsys):
    heard, pictures = broker.listen(), []
    for layout in ("", DOOR + MIDDLE):
        (tmp_path / "a.toml").write_text(empty_room.section + broker.section + layout)
        assert main(["check", "--config", f"{tmp_path}/a.toml", "--picture", f"{tmp_path}/a.png"]) == 0
        pictures.append(cv2.imread(f"{tmp_path}/a.png"))
    assert capsys.readouterr().out.count(": ok") == 6
    assert pictures[0].shape == (288, 384, 3) and cv2.absdiff(*pictures)[:, 192].mean() > 20
    assert all(message.topic.endswith("/check") and not message.payload for message in heard.messages)


def test_check_names_both_a_dead_camera_and_a_dead_broker(tmp_path, capsys):
    config = camera(f"rtsp://127.0.0.1:{free_port()}/") + f"[mqtt]\nhost = '127.0.0.1'\nport = {free_port()}"
    (tmp_path / "a.toml").write_text(config)
    assert main(["check", "--config", f"{tmp_path}/a.toml"]) == 1
    assert capsys.readouterr().err.count("Connection refused") == 2
