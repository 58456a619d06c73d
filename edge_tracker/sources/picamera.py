"""The Raspberry Pi camera, scaled to the working size by its own hardware."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from typing import Any

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame, Plane, working_size
from edge_tracker.sources.pictures import turned, turned_size
from edge_tracker.sources.source import Source
from edge_tracker.sources.timeline import Timeline

FIRST_FRAME_SECONDS, FRAME_SECONDS = 8.0, 2.0
FULL_VIEW = 0.95
"""A sensor mode that sees this share of the widest one's area counts as uncropped."""


def picamera_frames(source: Source, timeline: Timeline) -> Generator[Frame, None, None]:
    """The frames until the camera fails, which raises an InputError."""
    try:
        import libcamera
        import picamera2
    except (ImportError, ValueError) as error:  # ValueError: built for another numpy
        remedy = "on a Pi, tools/install sets it up; elsewhere, choose a USB or network camera"
        raise InputError(f"picamera2 cannot be loaded ({error}); {remedy}") from None
    try:
        if not picamera2.Picamera2.global_camera_info():
            raise InputError("no camera is connected")
        with ExitStack() as stack:
            camera = picamera2.Picamera2()
            stack.callback(camera.close)
            stack.callback(camera.cancel_all_and_flush)  # or closing would queue behind a capture that timed out
            size = _configure(camera, source.fps, libcamera.ColorSpace.Sycc())
            camera.start()
            yield from _frames(camera, source, size, timeline)
    except TimeoutError:
        raise InputError("it stopped sending pictures") from None
    except (IndexError, OSError, RuntimeError) as error:
        raise InputError(f"it cannot be used; does another program hold it? ({error})") from None


def _configure(camera: Any, fps: float, colour_space: object) -> tuple[int, int]:
    """Choose the smallest mode that has the full view, since the default one crops, and return its size."""
    if not (modes := [mode for mode in camera.sensor_modes if "crop_limits" in mode]):
        raise InputError('the only camera is a USB one; set source = "/dev/video0"')
    views = [mode["crop_limits"][2] * mode["crop_limits"][3] for mode in modes]
    full = [mode for mode, view in zip(modes, views, strict=True) if view >= FULL_VIEW * max(views)]
    mode = min(full, key=lambda mode: (mode["size"][0] * mode["size"][1], mode["bit_depth"]))
    width, height = mode["size"]
    camera.configure(
        camera.create_video_configuration(
            main={"format": "YUV420", "size": working_size(width, height)},
            raw=None,
            display=None,
            encode=None,
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            colour_space=colour_space,
            buffer_count=4,
            controls={"FrameRate": min(fps, mode["fps"])},
        )
    )
    return width, height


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
