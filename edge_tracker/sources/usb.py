"""USB cameras, through FFmpeg's V4L2 input."""

from __future__ import annotations

import errno
import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import cast

import av
from av import Packet, VideoStream
from av.container import Flags, InputContainer

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.decoding import frame_rate, open_input, video_stream
from edge_tracker.sources.reception import Reception
from edge_tracker.sources.source import Source
from edge_tracker.sources.stream import Packets, live_frames
from edge_tracker.sources.usb_modes import mode_options

FIRST_FRAME_SECONDS, FRAME_SECONDS = 6.0, 4.0
POLLS_PER_FRAME = 4
STEADY_NAMES = Path("/dev/v4l/by-id")
OPTIONS = {
    "fflags": f"+{Flags.non_block.value | Flags.no_buffer.value}",  # a read that blocks ignores every time-out
    "fpsprobesize": "0",  # FFmpeg spins while it waits for frames to probe
    "max_ts_probe": "0",
}
CAUSES = {
    errno.EBUSY: "another program holds it",
    errno.EACCES: "this user may not open it; join the group video",
    errno.ENODEV: "it is unplugged, or gives no video",
    errno.ENOTTY: "it is no camera",
}


def usb_frames(source: Source, reception: Reception) -> Generator[Frame, None, None]:
    """The frames until the camera fails, which raises an InputError."""
    try:
        options = OPTIONS | mode_options(source.address, source.fps) | {"framerate": f"{source.fps:g}"}
        with open_input(source.address, "v4l2", (FIRST_FRAME_SECONDS, FRAME_SECONDS), **options) as container:
            stream = video_stream(container)
            yield from live_frames(stream, _packets(container, stream), source, reception)
    except av.ExitError:
        raise InputError("it sends no pictures") from None
    except (av.FFmpegError, OSError) as error:
        cause = CAUSES.get(error.errno or 0, error.strerror)
        raise InputError(f"{cause}{_advice() if error.errno in (errno.ENOENT, errno.ENODEV) else ''}") from None


def _advice() -> str:
    names = " or ".join(map(str, sorted(STEADY_NAMES.glob("*-index0"))))
    return names and f"; a camera's number can change when it is plugged in, so use {names}"


def _packets(container: InputContainer, stream: VideoStream) -> Packets:
    pause = 1 / frame_rate(stream) / POLLS_PER_FRAME
    deadline = time.monotonic() + FIRST_FRAME_SECONDS
    while True:
        try:
            packet = _copy_of_next(container, stream)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise InputError("it sends no pictures") from None
            time.sleep(pause)
        else:
            yield packet
            deadline = time.monotonic() + FRAME_SECONDS


def _copy_of_next(container: InputContainer, stream: VideoStream) -> Packet[VideoStream] | None:
    """FFmpeg's packet, and a raw picture made of it, point into a buffer that vanishes when the device is closed."""
    with closing(cast("Generator[Packet[VideoStream], None, None]", container.demux(stream))) as packets:
        borrowed = next(packets)
    if not borrowed.size:  # short, or flagged by the driver; a decoder would take it for the end of the stream
        return None
    copy = cast("Packet[VideoStream]", Packet(borrowed.size))
    copy.update(borrowed)
    copy.pts = borrowed.pts
    return copy
