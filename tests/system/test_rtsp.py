"""The service on a real RTSP server. The time limits here are promises to users, with seconds to spare."""

import base64
import hashlib
import json
import random
import re
import signal
import time
from contextlib import closing

import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources import trust
from edge_tracker.sources.camera import connect
from edge_tracker.sources.source import Source
from tests.rigs.journals import record
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import eventually, memory_kb, service
from tests.rigs.rtsp import RtspCamera
from tests.rigs.videos import DOOR, MIDDLE, as_a_camera_sends_it
from tests.rigs.webcam import first_frame, self_signed

pytestmark = pytest.mark.rig


@pytest.fixture(scope="module")
def video(walk_video, tmp_path_factory):
    return as_a_camera_sends_it(walk_video, tmp_path_factory.mktemp("rtsp") / "walk.mp4", "384x288")


def config(camera, broker):
    return f'name = "hall"\n[camera]\nsource = "{camera.url}"\n{DOOR}{MIDDLE}{broker.section}'


def one_more_crossing(heard):
    before = len(heard.crossings())
    eventually(lambda: len(heard.crossings()) > before, seconds=45)


def test_a_password_works_as_typed_and_a_wrong_one_is_named(tmp_path, video):
    password = "s3cret@ /#%?$!"  # mediamtx takes no colon; the HTTP camera in tests/sources does
    digest = base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
    with RtspCamera(tmp_path, video, password=f"sha256:{digest}") as camera:
        time.sleep(2)
        with closing(connect(Source(camera.url.replace("//", f"//ann:{password}@")))) as frames:
            assert next(frames).size == (384, 288)
        with pytest.raises(InputError, match=r"^camera rtsp://127.0.0.1:\d+: it refused the user name or password$"):
            next(connect(Source(camera.url, "ann", "s3cret")))


def test_a_camera_that_has_only_udp_is_read(tmp_path, video):
    with RtspCamera(tmp_path, video, transport="udp") as camera:
        time.sleep(2)
        assert first_frame(Source(camera.url)).size == (384, 288)


def test_a_self_signed_camera_is_read_only_with_its_fingerprint(tmp_path, monkeypatch, video):
    with RtspCamera(tmp_path, video, certificate=self_signed(tmp_path)) as camera:
        time.sleep(2)
        with pytest.raises(InputError, match="its certificate is not trusted") as caught:
            first_frame(Source(camera.url))
        pinned = Source(camera.url + re.search("#sha256=.*", str(caught.value))[0])
        assert first_frame(pinned).size == (384, 288)
        # FFmpeg's own connection is verified too.
        monkeypatch.setattr(trust, "_certificate_to_pin", lambda *_: self_signed(tmp_path, "other")[0].read_text())
        monkeypatch.setattr(trust, "_name_in", lambda *_: "IPC")
        with pytest.raises(InputError):
            first_frame(pinned)


def test_a_camera_that_is_absent_freezes_and_reboots_at_another_size(tmp_path, broker, video):
    heard, camera = broker.listen(), RtspCamera(tmp_path, video)
    with service(tmp_path, config(camera, broker)) as process:
        heard.until("state", status="no_camera", count=None)
        with camera:
            one_more_crossing(heard)
            camera.server.send_signal(signal.SIGSTOP)
            heard.until("state", seconds=10, status="no_camera", count=None)
            time.sleep(15)
            camera.video = as_a_camera_sends_it(video, tmp_path / "other.mp4", "630x474")
            camera.reboot(0)
            heard.until("state", seconds=30, status="ok")
            one_more_crossing(heard)
            heard.until("tracks", size=[630, 474])
            camera.server.send_signal(signal.SIGSTOP)
            time.sleep(1)
            process.terminate()
            assert process.wait(10) == 0
    assert heard.last("state")["lines"]["door"] == {"in": len(heard.crossings()), "out": 0}


@pytest.mark.xfail(strict=True, reason="with the network loaded it holds about 120 MB")
def test_the_daemon_stays_under_110_mb_on_720p(tmp_path, broker, video):
    heard = broker.listen()
    with (
        RtspCamera(tmp_path, as_a_camera_sends_it(video, tmp_path / "720p.mp4", "1280x720")) as camera,
        service(tmp_path, config(camera, broker)) as process,
    ):
        for _ in range(3):
            one_more_crossing(heard)
            camera.reboot(1)
        one_more_crossing(heard)
        print(f"peak resident memory: {(peak := memory_kb(process.pid, 'VmHWM') * 1024 / 1e6):.1f} MB")
        assert peak <= 110


def test_50_kills_20_broker_restarts_and_20_camera_stalls_lose_nothing(tmp_path, video):
    chance, faults = random.Random(0), ["kill"] * 50 + ["broker"] * 20 + ["camera"] * 20
    chance.shuffle(faults)
    with Mosquitto(tmp_path / "broker", persistent=True) as broker, RtspCamera(tmp_path, video) as camera:
        heard = broker.listen()
        while faults:
            with service(tmp_path, config(camera, broker)) as process:
                while faults:
                    time.sleep(chance.uniform(0, 12))
                    assert process.poll() is None
                    if (fault := faults.pop()) == "kill":
                        break
                    if fault == "broker":
                        broker.stop()
                        time.sleep(chance.uniform(0, 3))
                        broker.start()
                    else:
                        camera.server.send_signal(signal.SIGSTOP)
                        heard.until("state", status="no_camera")
                        camera.reboot(0)
                        heard.until("state", status="ok")
            if states := heard.all("state"):
                assert record(tmp_path / "state").totals.room >= states[-1]["room"]
        with service(tmp_path):
            one_more_crossing(heard)
    published = [state["lines"]["door"]["in"] for state in heard.all("state")]
    distinct = {json.dumps(event) for event in heard.all("events")}
    print(f"{published[-1]} counted; {len(heard.crossings())} crossings heard; {len(distinct)} distinct events", end="")
    print(f" of {len(heard.all('events'))}")
    assert published == sorted(published)
    assert len({json.loads(event)["id"] for event in distinct}) == len(distinct)
    assert published[-1] >= len({event["id"] for event in heard.crossings()}) > 10
    assert not list(tmp_path.glob("state/*damaged*")) and "cannot be used" not in (tmp_path / "log").read_text()
