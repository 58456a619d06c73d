"""Network streams and USB cameras, through PyAV."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.decoding import decode, frame_rate, open_input, video_stream
from edge_tracker.sources.pictures import Converter
from edge_tracker.sources.source import Source
from edge_tracker.sources.timeline import Timeline

TIMEOUTS = 10.0, 4.0
"""Seconds to open, and to read."""
SMEAR_SECONDS = 3.0
"""Damage spreads until the next key frame. Some streams have none, and heal gradually instead."""
MOST_BACKLOG_SECONDS = 3.0
STREAM_OPTIONS = {"rtsp_transport": "tcp", "allowed_media_types": "video", "fpsprobesize": "0"}
USB_SIZE = "640x480"


def stream_frames(source: Source, timeline: Timeline) -> Generator[Frame, None, None]:
    """The frames of one connection. A live source has no proper end, so this always ends in an InputError."""
    # Only `strerror` is passed on: the text of PyAV's errors holds the whole address, password included.
    try:
        with _open(source) as container:
            yield from _keeping_up(_frames(container, Converter(source.rotate), timeline))
    except av.HTTPUnauthorizedError:
        raise InputError("it refused the user name or password") from None
    except av.ExitError:
        raise InputError("it stopped answering") from None
    except av.InvalidDataError:
        raise InputError("it did not answer with video") from None
    except av.FFmpegError as error:
        raise InputError(error.strerror) from None
    raise InputError("it closed the stream")


def _open(source: Source) -> InputContainer:
    if source.kind == "usb":
        return open_input(source.address, "v4l2", TIMEOUTS, video_size=USB_SIZE, framerate=f"{source.fps:g}")
    *others, last = source.urls()
    for url in others:
        with suppress(av.HTTPUnauthorizedError):
            return open_input(url, None, TIMEOUTS, **STREAM_OPTIONS)
    return open_input(last, None, TIMEOUTS, **STREAM_OPTIONS)


def _frames(container: InputContainer, converter: Converter, timeline: Timeline) -> Iterator[Frame]:
    stream = video_stream(container)
    period = 1 / frame_rate(stream)
    unstamped = container.format.name in ("mpjpeg", "mjpeg")  # FFmpeg makes up 25 frames a second for these
    seconds = smeared_until = 0.0
    for packet in container.demux(stream):
        if (pictures := decode(packet)) is None:
            smeared_until = seconds + SMEAR_SECONDS
        for picture in pictures or ():
            seconds = timeline.place(time.monotonic() if unstamped else picture.time, period)
            if picture.is_corrupt:
                smeared_until = seconds + SMEAR_SECONDS
            elif picture.key_frame:
                smeared_until = 0.0
            if seconds >= smeared_until:
                yield converter.convert(picture, seconds)


def _keeping_up(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Frames that are not yet decoded cannot be dropped, so slow decoding would make every count later and later."""
    least_behind = float("inf")
    for frame in frames:
        behind = time.thread_time() - frame.seconds
        least_behind = min(least_behind, behind)
        if behind - least_behind > MOST_BACKLOG_SECONDS:
            raise InputError("this device cannot decode it fast enough; use the camera's smaller sub-stream")
        yield frame
