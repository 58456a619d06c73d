import sys

import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources.camera import connect
from edge_tracker.sources.source import Source
from tests.rigs import fake_picamera2 as fake


@pytest.fixture(autouse=True)
def _fake_modules(monkeypatch):
    for name in ("picamera2", "libcamera"):
        monkeypatch.setitem(sys.modules, name, fake)


def until_it_stalls(**options):
    frames = []
    with pytest.raises(InputError, match="camera picamera: it stopped sending pictures"):
        for frame in connect(Source("picamera", **options)):
            frames.append(frame)
    return frames


@pytest.mark.parametrize(("modes", "size"), [(fake.IMX219, (1640, 1232)), (fake.IMX708, (2304, 1296))])
def test_the_smallest_full_view_is_asked_for_at_the_working_size(monkeypatch, modes, size):
    monkeypatch.setattr(fake.Picamera2, "modes", modes)
    frame = until_it_stalls(fps=12)[0]
    config = fake.Picamera2.latest.config
    assert frame.size == config["sensor"]["output_size"] == size
    assert frame.y.shape[1] / frame.y.shape[0] == pytest.approx(size[0] / size[1], rel=0.02)
    assert (config["raw"], config["colour_space"], config["controls"]) == (None, "sYCC", {"FrameRate": 12})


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
