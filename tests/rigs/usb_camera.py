"""A USB camera for child processes, played by fake_v4l2.c."""

import os
import subprocess
from pathlib import Path

import cv2

from tests.rigs.videos import grainy


def build_driver(folder):
    library = folder / "fake_v4l2.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("fake_v4l2.c")], check=True)
    return library


def plug_in(driver, device, image, *, modes, script="g", compressed=False, busy=False):
    """The environment in which `device` is a camera that sees `image`, which must have the size that is asked for."""
    device.touch()
    for number in range(7):
        picture = grainy(image, number)
        data = cv2.imencode(".jpg", picture)[1] if compressed else _yuyv(picture)
        Path(f"{device}.{number}").write_bytes(data.tobytes())
    settings = {"FAKE_CAMERA": str(device), "FAKE_CAMERA_MODES": modes, "FAKE_CAMERA_SCRIPT": script}
    # Freed memory is overwritten, so that its use shows.
    settings |= {"LD_PRELOAD": str(driver), "MALLOC_PERTURB_": "165"}
    return os.environ | settings | ({"FAKE_CAMERA_BUSY": "1"} if busy else {})


def _yuyv(image):
    """In limited range, and without colour."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return cv2.merge([cv2.convertScaleAbs(grey, alpha=219 / 255, beta=16), grey * 0 + 128])
