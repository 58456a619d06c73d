"""What files and streams have in common."""

from __future__ import annotations

from typing import Any

import av
from av import InvalidDataError, Packet, VideoFrame, VideoStream
from av.container import InputContainer
from av.stream import Disposition

from edge_tracker.errors import InputError
from edge_tracker.frame import LARGEST_SIDE, working_size

USUAL_FPS = 25
DECODER_OPTIONS = {"max_pixels": str(LARGEST_SIDE**2)}
"""Caps the memory that a picture can claim before its size is known to us."""
# Before PyAV 19, which has no such option, a title that is not UTF-8 would make a whole video unreadable.
LENIENCE: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}


def open_input(
    address: str, kind: str | None = None, timeout: tuple[float, float] | None = None, **options: str
) -> InputContainer:
    container: InputContainer = av.open(address, "r", kind, options | DECODER_OPTIONS, timeout=timeout, **LENIENCE)
    return container


def video_stream(container: InputContainer) -> VideoStream:
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams or container.format.name == "tty":  # FFmpeg would play a text file as a scrolling terminal
        raise InputError("it holds no video")
    stream = streams[0]
    if (decoder := stream.codec_context) is None:
        raise InputError("its video is in a format that FFmpeg cannot decode")
    if decoder.width:
        working_size(decoder.width, decoder.height)
    decoder.thread_count = 1  # more would cost CPU time, memory and a frame of delay each
    decoder.options = dict(DECODER_OPTIONS)
    return stream


def frame_rate(stream: VideoStream) -> float:
    rates = (stream.average_rate, stream.guessed_rate) if stream.duration else (stream.guessed_rate,)
    return float(next((rate for rate in rates if rate and rate <= 1000), USUAL_FPS))


def decode(packet: Packet[VideoStream]) -> list[VideoFrame] | None:
    """The pictures that a packet completes, or None if it is damaged."""
    try:
        return packet.decode()
    except InvalidDataError:
        return None
