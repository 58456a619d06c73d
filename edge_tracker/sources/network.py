"""Network cameras."""

from __future__ import annotations

import errno
import time
from collections.abc import Generator
from contextlib import suppress

import av
from av.container import InputContainer

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.decoding import open_input, video_stream
from edge_tracker.sources.reception import Reception
from edge_tracker.sources.source import Source
from edge_tracker.sources.stream import live_frames
from edge_tracker.sources.trust import trusting

TIMEOUTS = 10.0, 4.0
"""Seconds to open, and to read."""
OPTIONS = {"allowed_media_types": "video", "fpsprobesize": "0"}
OVER_UDP = {"rtsp_transport": "udp", "buffer_size": str(4 << 20)}  # a key frame comes in one burst


def network_frames(source: Source, reception: Reception) -> Generator[Frame, None, None]:
    """The frames until the connection fails, which raises an InputError."""
    # Only `strerror` is passed on: the text of PyAV's errors holds the whole address, password included.
    try:
        with trusting(source, TIMEOUTS[0]) as options, _log_in(source, OPTIONS | options) as container:
            stream = video_stream(container)
            yield from live_frames(stream, container.demux(stream), source, reception)
    except av.HTTPUnauthorizedError:
        raise InputError("it refused the user name or password") from None
    except av.ExitError:
        raise InputError("it stopped answering") from None
    except av.InvalidDataError:
        raise InputError("it did not answer with video") from None
    except av.FFmpegError as error:
        raise InputError(error.strerror) from None


def _log_in(source: Source, options: dict[str, str]) -> InputContainer:
    *others, last = source.urls()
    for url in others:
        with suppress(av.HTTPUnauthorizedError):
            return _open(url, options)
    return _open(last, options)


def _open(url: str, options: dict[str, str]) -> InputContainer:
    """TCP loses no packets, so it is tried first. A camera without it says so, or answers with UDP regardless."""
    start = time.monotonic()
    try:
        return open_input(url, None, TIMEOUTS, rtsp_transport="tcp", **options)
    except av.FFmpegError as error:
        refused = error.errno == errno.EPROTONOSUPPORT or isinstance(error, av.InvalidDataError)
        if not (refused and url.startswith("rtsp:") and time.monotonic() - start < TIMEOUTS[0]):
            raise
    return open_input(url, None, TIMEOUTS, **OVER_UDP, **options)
