import time
from urllib.parse import quote

import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources import camera as camera_module
from edge_tracker.sources import freeze, network
from edge_tracker.sources.camera import Camera, try_out
from edge_tracker.sources.source import Source, kind_of
from tests.rigs.processes import eventually, free_port
from tests.rigs.videos import film
from tests.rigs.webcam import Webcam, first_frame, picture

PASSWORDS = ["s3cret@ :/#%?$!é", "s3cret%41"]


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(camera_module, "RETRY_SECONDS", 0.2)
    monkeypatch.setattr(network, "TIMEOUTS", (10, 0.3))


@pytest.mark.parametrize("password", PASSWORDS)
def test_a_password_works_in_its_key_and_in_the_address_as_typed_or_encoded(password):
    with Webcam(picture(), login=("ann", password)) as webcam:
        sources = [Source(f"http://ann:{form}@{webcam.address}/live") for form in (password, quote(password, safe=""))]
        for source in (*sources, Source(f"http://{webcam.address}/live", "ann", password)):
            assert first_frame(source).size == (64, 48)


@pytest.mark.parametrize("address", ["http://ann:{}@{}/live", "http://{1}/live?user=ann&password=s3cret"])
def test_a_refused_login_is_named_without_the_password(address, capfd):
    with Webcam(picture(), login=("ann", "other")) as webcam, pytest.raises(InputError) as caught:
        first_frame(Source(address.format(PASSWORDS[0], webcam.address)))
    assert str(caught.value) == f"camera http://{webcam.address}: it refused the user name or password"
    assert capfd.readouterr() == ("", "")


def test_a_closed_port_and_a_missing_device_are_named(tmp_path):
    with pytest.raises(InputError, match=r"^camera rtsp://127.0.0.1:\d+: Connection refused$"):
        first_frame(Source(f"rtsp://ann:s3cret@127.0.0.1:{free_port()}/live"))
    with pytest.raises(InputError, match=r"camera /dev/video-unplugged: No such file"):
        first_frame(Source("/dev/video-unplugged"))


@pytest.mark.usefixtures("_impatient")
def test_a_stall_is_reported_and_the_camera_comes_back_at_another_size_after_a_gap():
    with Webcam(picture()) as webcam, Camera(Source(f"http://{webcam.address}/")) as camera:
        before = camera.read(30)
        webcam.frozen = True
        assert f"camera http://{webcam.address}: it " in eventually(lambda: camera.problem)
        webcam.show(picture(630, 474))
        webcam.frozen = False
        after = eventually(lambda: (frame := camera.read(1)) and frame.size == (630, 474) and frame)
        assert after.seconds - before.seconds > 0.2
        assert camera.problem is None


def test_a_read_that_never_returns_is_a_problem_and_then_stuck(monkeypatch):
    monkeypatch.setattr(camera_module, "STALL_SECONDS", 0.05)
    monkeypatch.setattr(camera_module, "STUCK_SECONDS", 0.1)
    monkeypatch.setattr(camera_module, "CLOSE_SECONDS", 0)
    monkeypatch.setattr(camera_module, "connect", lambda *_: time.sleep(3600))
    with Camera(Source("picamera")) as camera:
        eventually(lambda: camera.stuck)
        assert camera.problem == "camera picamera: it sends no pictures"


def test_a_slow_reader_gets_the_newest_frames_and_the_rest_are_counted(tmp_path):
    with Camera(Source(str(film(tmp_path / "a.mp4", picture() * 50, fps=100)))) as camera:
        eventually(lambda: camera.dropped > 40)
        frames = list(iter(lambda: camera.read(30), None))
    assert camera.finished
    assert len(frames) + camera.dropped == 50
    assert all(frame.seconds > 0.4 for frame in frames)


@pytest.mark.parametrize("path", ["snapshot.jpg", "snapshot.cgi?channel=1"])
def test_a_snapshot_address_gives_no_frame_and_is_named(path):
    with Webcam(picture()) as webcam, pytest.raises(InputError, match="one still picture, not video"):
        first_frame(Source(f"http://{webcam.address}/{path}"))


@pytest.mark.usefixtures("_impatient")
def test_a_frozen_picture_is_a_problem_until_it_lives_again(monkeypatch):
    monkeypatch.setattr(freeze, "FROZEN_SECONDS", 0.2)
    monkeypatch.setattr(freeze, "LOOK_SECONDS", 0.05)
    with Webcam(picture()) as webcam:
        source = Source(f"http://{webcam.address}/")
        assert try_out(source).size == (64, 48)
        webcam.show(picture(), grain=False)
        with pytest.raises(InputError, match="its picture is frozen"):
            try_out(source)
        with Camera(source) as camera:
            assert "its picture is frozen" in eventually(lambda: camera.problem)
            while camera.read(0):
                pass
            requests = webcam.requests
            eventually(lambda: webcam.requests > requests + 1)
            assert camera.problem and not camera.read(0)
            webcam.show(picture())
            assert camera.read(30) and not camera.problem


@pytest.mark.parametrize(
    ("kind", "addresses"),
    [
        ("picamera", "picamera PiCamera picam pi-camera picamera:1"),
        ("stream", "192.168.1.20 192.168.1.20/stream1 192.168.1.20:554 door.local rtsp//door/live ann:s3cret@door"),
        ("stream", "door/video.cgi?user=ann&pwd=s3cret rtsp//ann:s3cret@door"),
        ("usb", "/dev/video0 /dev/v4l/by-id/usb-046d_0825-video-index0"),
        ("file", "hall.mp4 192.168.1.20.mp4 192.168.1.20/monday.mp4 picamera.h264 clips/12:30.ts"),
    ],
)
def test_a_source_is_taken_for_what_was_meant(kind, addresses):
    assert {kind_of(address) for address in addresses.split()} == {kind}
