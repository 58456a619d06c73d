"""Stands in for picamera2 and libcamera, with the habits of the real ones that an adapter can trip over.

tests/system/test_picamera2.py checks it against the real package.
"""

import errno
import os
from types import SimpleNamespace

import numpy as np

IMX219 = [
    {"size": (640, 480), "bit_depth": 10, "fps": 103.3, "crop_limits": (1000, 752, 1280, 960)},
    {"size": (1640, 1232), "bit_depth": 10, "fps": 41.8, "crop_limits": (0, 0, 3280, 2464)},
    {"size": (1920, 1080), "bit_depth": 10, "fps": 47.6, "crop_limits": (680, 692, 1920, 1080)},
    {"size": (3280, 2464), "bit_depth": 10, "fps": 21.2, "crop_limits": (0, 0, 3280, 2464)},
]
IMX219 = [mode | {"bit_depth": 8} for mode in IMX219] + IMX219
IMX708 = [
    {"size": (1536, 864), "bit_depth": 10, "fps": 120.1, "crop_limits": (768, 432, 3072, 1728)},
    {"size": (2304, 1296), "bit_depth": 10, "fps": 56.0, "crop_limits": (0, 0, 4608, 2592)},
    {"size": (4608, 2592), "bit_depth": 10, "fps": 14.3, "crop_limits": (0, 0, 4608, 2592)},
]
PADDING = 7

ColorSpace = SimpleNamespace(Sycc=lambda: "sYCC")


def packed(width, height):
    """Luma rises from left to right, U is 100 and V is 150. Rows are padded to a multiple of 128."""
    stride = -(-width // 128) * 128
    y, chroma = np.full((height, stride), PADDING, np.uint8), np.full((2, height // 2, stride // 2), PADDING, np.uint8)
    y[:, :width] = np.linspace(50, 200, width)
    chroma[0, :, : width // 2], chroma[1, :, : width // 2] = 100, 150
    return np.concatenate([y.ravel(), chroma.ravel()]).reshape(-1, stride)


class CompletedRequest:
    def __init__(self, camera, metadata):
        self._camera, self._metadata = camera, metadata
        self._buffer = packed(*camera.config["main"]["size"])

    def make_array(self, name):
        return self._buffer.copy()

    def get_metadata(self):
        return self._metadata

    def release(self):
        self._buffer[:] = 0
        self._camera.borrowed -= 1


class Picamera2:
    modes, frames, stamped, latest = IMX219, 3, True, None
    connected, busy = 1, False
    controls = "AeExposureMode", "AeFlickerMode", "AeFlickerPeriod", "FrameDurationLimits"

    def __init__(self, camera_num=0):
        self.config, self.borrowed, self.taken, self.job_queued, self.closed = None, 0, 0, False, False
        notifyme_r, self.notifyme_w = os.pipe()
        self.notifymeread, self.number, self.is_open = os.fdopen(notifyme_r, "rb"), camera_num, not self.busy
        Picamera2.latest = self
        if self.busy:
            cause = RuntimeError(f"Failed to acquire camera: {os.strerror(errno.EBUSY)}")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause

    @staticmethod
    def global_camera_info():
        return [{"Model": "fake"}] * Picamera2.connected if Picamera2.modes else []

    @property
    def camera_controls(self):
        return dict.fromkeys(self.controls)

    @property
    def sensor_modes(self):
        self.config = None
        return self.modes

    def create_video_configuration(self, *, main, raw, display, encode, sensor, colour_space, buffer_count, controls):
        return {"main": main, "raw": raw, "sensor": sensor, "colour_space": colour_space, "controls": controls}

    def configure(self, camera_config):
        if unknown := camera_config["controls"].keys() - {"FrameRate", *self.controls}:
            raise RuntimeError(f"Control {unknown.pop()} is not advertised by libcamera")
        width, height = camera_config["main"]["size"]
        self.config = camera_config | {"main": camera_config["main"] | {"size": (width // 4 * 4, height)}}

    def camera_configuration(self):
        return self.config

    def start(self):
        assert self.config, "reading sensor_modes undoes the configuration"

    def capture_request(self, wait):
        assert wait and not self.borrowed
        if self.taken == self.frames:
            self.job_queued = True
            raise TimeoutError
        self.taken, self.borrowed = self.taken + 1, 1
        return CompletedRequest(self, {"SensorTimestamp": 10**12 + self.taken * 50_000_000} if self.stamped else {})

    def cancel_all_and_flush(self):
        self.job_queued = False

    def close(self):
        assert not self.job_queued, "the real one would block for ever"
        if self.is_open:
            self.notifymeread.close()
            os.close(self.notifyme_w)
            self.is_open, self.closed = False, True
