import sys
from pathlib import Path

import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources.camera import connect
from edge_tracker.sources.source import Source
from tests.rigs import fake_picamera2 as fake


@pytest.fixture(autouse=True)
def _fake_modules(monkeypatch):
    for name in ("picamera2", "libcamera"):
        monkeypatch.setitem(sys.modules, name, fake)


def until_it_stalls(address="picamera", **options):
    frames = []
    with pytest.raises(InputError, match=f"camera {address}: it stopped sending pictures"):
        for frame in connect(Source(address, **options)):
            frames.append(frame)
    return frames


@pytest.mark.parametrize(("modes", "size"), [(fake.IMX219, (1640, 1232)), (fake.IMX708, (2304, 1296))])
def test_the_smallest_full_view_is_asked_for_at_the_working_size(monkeypatch, modes, size):
    monkeypatch.setattr(fake.Picamera2, "modes", modes)
    frame = until_it_stalls(fps=12)[0]
    config = fake.Picamera2.latest.config
    assert frame.size == config["sensor"]["output_size"] == size
    assert frame.y.shape[1] / frame.y.shape[0] == pytest.approx(size[0] / size[1], rel=0.02)
    assert (config["raw"], config["colour_space"], config["controls"]["FrameRate"]) == (None, "sYCC", 12)
    assert config["sensor"]["bit_depth"] == 10


@pytest.mark.parametrize(("fps", "microseconds"), [(15, 10_000), (30, 10_000), (25, 8333), (10, 10_000), (7, 10_000)])
def test_exposures_are_short_and_cancel_the_flicker_that_would_roll(fps, microseconds):
    until_it_stalls(fps=fps)
    exposure = {"AeExposureMode": 1, "AeFlickerMode": 1, "AeFlickerPeriod": microseconds}
    assert fake.Picamera2.latest.config["controls"] == {"FrameRate": fps, **exposure}


def test_controls_that_an_older_libcamera_lacks_are_left_out(monkeypatch):
    monkeypatch.setattr(fake.Picamera2, "controls", ["AeExposureMode"])
    assert until_it_stalls()


@pytest.mark.parametrize(
    ("address", "number"), [("PiCamera", 0), ("pi camera", 0), ("picamera:0", 0), ("picamera:1", 1)]
)
def test_either_of_two_cameras_can_be_chosen(monkeypatch, address, number):
    monkeypatch.setattr(fake.Picamera2, "connected", 2)
    until_it_stalls(address)
    assert fake.Picamera2.latest.number == number


def test_a_second_camera_that_is_not_there_is_named():
    with pytest.raises(InputError, match="the last one connected is picamera:0"):
        next(connect(Source("picamera:1")))


def test_a_busy_camera_gives_its_real_cause_and_leaks_no_descriptor(monkeypatch):
    monkeypatch.setattr(fake.Picamera2, "busy", True)
    before = len(list(Path("/dev/fd").iterdir()))
    for _ in range(50):
        with pytest.raises(InputError, match="Device or resource busy"):
            next(connect(Source("picamera")))
    assert len(list(Path("/dev/fd").iterdir())) < before + 10  # other tests' threads may hold a few


def test_planes_are_free_of_padding_and_outlive_the_buffer():
    frame = until_it_stalls()[0]
    assert (frame.y[0, 0], frame.y[-1, -1]) == (50, 200)
    assert (frame.u == 100).all() and (frame.v == 150).all()
    assert frame.u.shape == (frame.y.shape[0] // 2, frame.y.shape[1] // 2)


def test_a_camera_mounted_sideways_is_turned():
    frame = until_it_stalls(rotate=90)[0]
    assert (frame.size, frame.y[0, 0], frame.y[-1, 0]) == ((1232, 1640), 50, 200)


def test_time_is_the_sensors_and_still_rises_without_it(monkeypatch):
    assert [frame.seconds for frame in until_it_stalls()] == pytest.approx([0, 0.05, 0.1])
    monkeypatch.setattr(fake.Picamera2, "stamped", False)
    first, second, third = (frame.seconds for frame in until_it_stalls())
    assert first < second < third


def test_a_stalled_camera_is_closed_so_that_it_can_be_opened_again():
    until_it_stalls()
    assert fake.Picamera2.latest.closed


@pytest.mark.parametrize(("modes", "cause"), [([], "no camera is connected"), ([{"format": "MJPEG"}], "/dev/video0")])
def test_a_missing_camera_is_named(monkeypatch, modes, cause):
    monkeypatch.setattr(fake.Picamera2, "modes", modes)
    with pytest.raises(InputError, match=cause):
        next(connect(Source("picamera")))


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(InputError, match="picamera2 cannot be loaded"):
        next(connect(Source("picamera")))
