"""The real FFmpeg on a fake driver, which needs a process of its own."""

import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources import usb
from edge_tracker.sources.camera import connect
from edge_tracker.sources.source import Source
from tests.rigs.usb_camera import build_driver, plug_in

CHILD = """
import json, sys
from edge_tracker.errors import InputError
from edge_tracker.sources import pictures, reception, source, stream, usb

usb.FIRST_FRAME_SECONDS = usb.FRAME_SECONDS = stream.UNUSABLE_SECONDS = float(sys.argv[2])
frames, heard = [], reception.Reception()
try:
    for frame in usb.usb_frames(source.Source(sys.argv[1], fps=30), heard):
        frames.append(frame)
except InputError as error:
    # Only now, with the device closed, are the pictures looked at.
    drawn = [pictures.for_drawing(frame) for frame in frames]
    print(json.dumps({
        "error": str(error),
        "lost": heard.lost,
        "sizes": sorted({frame.size for frame in frames}),
        "steps": [round(30 * frame.seconds) for frame in frames],
        "right": all(image[:, :9].max() < 70 and image[:, -9:].min() > 180 for image in drawn),
    }))
"""
WIDE = "YUYV:640x480 YUYV:320x180 YUYV:640x360 YUYV:1280x720 MJPG:640x480 MJPG:640x360 MJPG:1920x1080"


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    return build_driver(tmp_path_factory.mktemp("driver"))


@pytest.fixture
def watch(driver, tmp_path):
    def until_it_fails(size=(64, 48), modes=None, patience=30, **options):
        image = cv2.resize(np.full((1, 2, 3), [[[50], [200]]], np.uint8), size, interpolation=cv2.INTER_NEAREST)
        modes = modes or f"{'MJPG' if options.get('compressed') else 'YUYV'}:64x48"
        environment = plug_in(driver, tmp_path / "video0", image, modes=modes, **options)
        command = [sys.executable, "-c", CHILD, tmp_path / "video0", str(patience)]
        return json.loads(
            subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, timeout=60).stdout
        )

    return until_it_fails


@pytest.mark.parametrize("compressed", [False, True])
def test_bad_frames_are_skipped_and_pictures_outlive_an_unplugging(watch, compressed):
    seen = watch(script="fs" + "g" * 12 + "fgsfggu", compressed=compressed)
    assert seen["error"].startswith("it is unplugged") and seen["right"]
    assert np.diff(seen["steps"]).tolist()[-6:] == [1, 1, 1, 2, 3, 1]
    assert seen["lost"] >= 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"script": "h"}, "it sends no pictures"),
        ({"script": "h", "compressed": True}, "it sends no pictures"),
        ({"script": "gggh"}, "it sends no pictures"),
        ({"script": "s"}, "its pictures are too damaged to be used"),
        ({"busy": True}, "another program holds it"),
    ],
)
def test_a_camera_that_gives_nothing_is_given_up_with_the_cause(watch, options, cause):
    assert watch(patience=0.3, **options)["error"] == cause


@pytest.mark.parametrize(
    ("modes", "size", "compressed"),
    [
        (WIDE, (640, 360), False),
        ("YUYV:1280x960 YUYV:640x360 YUYV:640x480", (640, 480), False),
        ("YUYV:640x480 YUYV:1280x720 MJPG:1920x1080 MJPG:1280x720", (1280, 720), True),
    ],
)
def test_the_smallest_mode_with_the_whole_view_is_taken(watch, modes, size, compressed):
    seen = watch(size, modes, script="ggggggu", compressed=compressed)
    assert seen["sizes"] == [list(size)] and seen["right"]


def test_a_camera_whose_number_has_changed_is_pointed_to(tmp_path, monkeypatch):
    monkeypatch.setattr(usb, "STEADY_NAMES", tmp_path)
    for node in ("index0", "index1"):
        (tmp_path / f"usb-Acme-video-{node}").touch()
    with pytest.raises(InputError, match=r"No such file.*so use \S*/usb-Acme-video-index0$"):
        next(connect(Source("/dev/video-unplugged")))
