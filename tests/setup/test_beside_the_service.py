"""The real `setup` beside the real service and a broker. Only systemctl and the Pi's camera are stand-ins."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from edge_tracker.scenes import lobby
from tests.rigs.processes import COMMAND, ROOT, eventually
from tests.rigs.videos import DOOR
from tests.rigs.webcam import Webcam
from tests.setup.asking import ask, edit_of, status

pytestmark = pytest.mark.long

SYSTEMCTL = """#!/bin/sh
cd "$(dirname "$0")"
case $2 in
is-active) ! flock -n running true ;;
start) exec 9>running; flock 9; {command} run --config config.toml --state state >>service.log 2>&1 & echo $! >pid ;;
stop) kill "$(cat pid)" && flock running true ;;
reload) kill -HUP "$(cat pid)" ;;
esac
"""
ONE_USER_CAMERA = """
import fcntl, pathlib, time, libcamera

class Picamera2(libcamera.Picamera2):
    frames = None

    def __init__(self, camera_num=0):
        self.lock = pathlib.Path(__file__).open()
        fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        super().__init__(camera_num)

    def capture_request(self, wait):
        time.sleep(0.05)
        return super().capture_request(wait)

    def close(self):
        self.lock.close()
        super().close()
"""
AS_IF_INSTALLED = """
import pathlib, runpy, sys
from edge_tracker import installed
installed.CONFIG_FOLDER = pathlib.Path(sys.argv[3]).parent
runpy.run_module("edge_tracker", run_name="__main__")
"""


@pytest.fixture
def beside_the_service(tmp_path, monkeypatch, broker, start_setup):
    (tmp_path / "systemctl").write_text(SYSTEMCTL.format(command=shlex.join(COMMAND)))
    (tmp_path / "systemctl").chmod(0o755)
    (tmp_path / "picamera2.py").write_text(ONE_USER_CAMERA)
    (tmp_path / "libcamera.py").symlink_to(ROOT / "tests/rigs/fake_picamera2.py")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}")

    def start(source):
        (tmp_path / "config.toml").write_text(f'name = "hall"\n[camera]\nsource = "{source}"\n{broker.section}{DOOR}')
        (tmp_path / "state").mkdir()
        shutil.copy(ROOT / "tests/history/totals-0.1.0.json", tmp_path / "state/totals.json")
        listener = broker.listen()
        subprocess.run(["systemctl", "--no-ask-password", "start"], check=True)
        eventually(lambda: listener.last("availability") == "online" and listener.last("state"))
        return start_setup(
            None, "--state", tmp_path / "state", command=[sys.executable, "-c", AS_IF_INSTALLED]
        ), listener

    yield start
    with suppress(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)


def rename_the_line(setup, name):
    edit = edit_of(setup)
    edit["after"]["markings"] = {key: line | {"name": name} for key, line in edit["before"]["markings"].items()}
    return json.loads(ask(setup.address + "tabs/1/saved", "PUT", edit).body)["message"]


def test_the_page_borrows_a_pi_camera_and_gives_it_back_when_the_terminal_closes(beside_the_service):
    setup, listener = beside_the_service("picamera")
    eventually(lambda: listener.last("availability") == "offline")
    eventually(lambda: not status(setup)["problem"])
    assert "starts again" in rename_the_line(setup, "front")
    setup.process.send_signal(signal.SIGHUP)
    assert setup.process.wait(30) == 0
    eventually(lambda: "front" in (state := listener.last("state"))["lines"] and state["count"] is not None)
    eventually(lambda: listener.last("availability") == "online")


def test_the_service_keeps_a_network_camera_and_its_totals_and_history_follow_a_rename(beside_the_service):
    with Webcam([lobby().shot(0).image], fps=5) as webcam:
        setup, listener = beside_the_service(f"http://{webcam.address}/")
        totals = listener.last("state")["lines"]["door"]
        assert "has reloaded" in rename_the_line(setup, "front")
        eventually(lambda: list(listener.last("state")["lines"]) == ["front"])
        assert listener.last("state")["lines"]["front"] == totals
        assert totals["in"] > 0
        eventually(lambda: b"front" in ask(setup.address + "report").body)
        eventually(lambda: listener.last("availability") == "online")
