"""The Raspberry Pi camera, scaled to the working size by its own hardware."""

from __future__ import annotations

import os
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from typing import Any

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame, Plane, working_size
from edge_tracker.sources.pictures import turned, turned_size
from edge_tracker.sources.reception import Reception
from edge_tracker.sources.source import Source
from edge_tracker.sources.timeline import Timeline

FIRST_FRAME_SECONDS, FRAME_SECONDS = 8.0, 2.0
FULL_VIEW = 0.95
"""A sensor mode that sees this share of the widest one's area counts as uncropped."""
SHORT_EXPOSURE = MANUAL_FLICKER = 1
"""libcamera's AeExposureModeEnum.Short and AeFlickerModeEnum.Manual."""


def picamera_frames(source: Source, reception: Reception) -> Generator[Frame, None, None]:
    """The frames until the camera fails, which raises an InputError."""
    try:
        import libcamera
        import picamera2
    except (ImportError, ValueError) as error:  # ValueError: built for another numpy
        remedy = "on a Pi, tools/install sets it up; elsewhere, choose a USB or network camera"
        raise InputError(f"picamera2 cannot be loaded ({error}); {remedy}") from None
    try:
        if not (connected := len(picamera2.Picamera2.global_camera_info())):
            raise InputError("no camera is connected")
        if source.camera_number >= connected:
            raise InputError(f"cameras are numbered from 0, and the last one connected is picamera:{connected - 1}")
        with ExitStack() as stack:
            camera = _open(picamera2.Picamera2, source.camera_number)
            stack.callback(camera.close)
            stack.callback(camera.cancel_all_and_flush)  # or closing would queue behind a capture that timed out
            size = _configure(camera, source.fps, libcamera.ColorSpace.Sycc())
            camera.start()
            yield from _frames(camera, source, size, reception.timeline)
    except TimeoutError:
        raise InputError("it stopped sending pictures") from None
    except (IndexError, OSError, RuntimeError) as error:
        raise InputError(f"it cannot be used; does another program hold it? ({_first_cause(error)})") from None


def _open(kind: Any, number: int) -> Any:
    """A constructor that fails, as on a busy camera, leaves a pipe open, and each retry would leave another."""
    camera = kind.__new__(kind)
    try:
        camera.__init__(number)
    except BaseException:
        if pipe := getattr(camera, "notifymeread", None):
            camera.close()  # which sees to the pipe only if the camera was acquired
            if not pipe.closed:
                pipe.close()
                os.close(camera.notifyme_w)
        raise
    return camera


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.__cause__) if error.__cause__ else error


def _configure(camera: Any, fps: float, colour_space: object) -> tuple[int, int]:
    """Choose the smallest mode that has the full view, since the default one crops, and return its size."""
    if not (modes := [mode for mode in camera.sensor_modes if "crop_limits" in mode]):
        raise InputError('that camera is a USB one; set source to its name in /dev/v4l/by-id, or to "/dev/video0"')
    views = [mode["crop_limits"][2] * mode["crop_limits"][3] for mode in modes]
    full = [mode for mode, view in zip(modes, views, strict=True) if view >= FULL_VIEW * max(views)]
    mode = min(full, key=lambda mode: (mode["size"][0] * mode["size"][1], -mode["bit_depth"]))
    (width, height), fps = mode["size"], min(fps, mode["fps"])
    exposure = {name: value for name, value in _exposure_controls(fps).items() if name in camera.camera_controls}
    camera.configure(
        camera.create_video_configuration(
            main={"format": "YUV420", "size": working_size(width, height)},
            raw=None,
            display=None,
            encode=None,
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            colour_space=colour_space,
            buffer_count=4,
            controls={"FrameRate": fps, **exposure},
        )
    )
    return width, height


def _exposure_controls(fps: float) -> dict[str, int]:
    """Indoors the usual exposure reaches 60 ms, which smears a walker. The short one raises the gain at 20 ms.

    Lamps flicker 100 or 120 times a second, and libcamera cancels only a rate that it is told. Bands from a rate that
    is a multiple of `fps` stand still and do no harm, so the other one is cancelled.
    """
    flicker = 120 if 100 % fps == 0 and 120 % fps else 100
    return {"AeExposureMode": SHORT_EXPOSURE, "AeFlickerMode": MANUAL_FLICKER, "AeFlickerPeriod": 10**6 // flicker}


def _frames(camera: Any, source: Source, size: tuple[int, int], timeline: Timeline) -> Iterator[Frame]:
    width, height = camera.camera_configuration()["main"]["size"]  # it may have adjusted what was asked for
    patience = FIRST_FRAME_SECONDS
    while True:
        request = camera.capture_request(wait=patience)
        try:
            packed = request.make_array("main")  # a copy
            nanoseconds = request.get_metadata().get("SensorTimestamp") or time.monotonic_ns()
        finally:
            request.release()
        y, u, v = turned(_planes(packed, width, height), source.rotate)
        yield Frame(y, u, v, timeline.place(nanoseconds / 1e9, 1 / source.fps), turned_size(size, source.rotate))
        patience = FRAME_SECONDS


def _planes(packed: Plane, width: int, height: int) -> list[Plane]:
    """Rows are padded to the stride, and those of U and V to half of it."""
    u, v = packed[height:].reshape(2, height // 2, -1)[:, :, : width // 2]
    return [packed[:height, :width], u, v]
