"""What files and streams have in common."""

from __future__ import annotations

from collections import deque
from typing import Any

import av
from av import Packet, VideoFrame, VideoStream
from av.container import InputContainer
from av.stream import Disposition

from edge_tracker.errors import InputError
from edge_tracker.frame import LARGEST_SIDE, working_size

USUAL_FPS = 25
REORDER_MEMORY = 64
"""Packets. No codec shows a picture further than this from where it was sent."""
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
    # AVI's average counts the empty frames with which it pads its time.
    averaged = stream.duration and stream.container.format.name != "avi"
    rates = (stream.average_rate, stream.guessed_rate) if averaged else (stream.guessed_rate,)
    return float(next((rate for rate in rates if rate and rate <= 1000), USUAL_FPS))


class Decoder:
    """Packets in; pictures out, each with the time stamp at which it is to be shown."""

    def __init__(self, stream: VideoStream) -> None:
        self.lost = 0
        """How many packets were too damaged to give a picture."""
        self._codec, self._tick = stream.codec_context, float(stream.time_base or 0)
        self._has_only_dts = stream.container.format.name == "avi"
        noted = stream.sample_aspect_ratio
        self._containers_aspect = noted if noted != self._codec.sample_aspect_ratio else None
        self._pending: deque[int | None] = deque()
        self._last_stamp: int | None = None
        self._since_reordered = REORDER_MEMORY

    @property
    def pixel_aspect(self) -> float | None:
        """A pixel's width over its height, if the video says. As in players, the container overrules the codec."""
        aspect = self._containers_aspect or self._codec.sample_aspect_ratio
        return float(aspect) if aspect else None

    def decode(self, packet: Packet[VideoStream]) -> list[tuple[VideoFrame, float | None]]:
        try:
            pictures = self._codec.decode(packet)
        except MemoryError:
            raise
        except av.FFmpegError:  # each decoder has its own codes for damage
            self.lost += 1
            return []
        if packet.size:
            self._note(packet.dts if self._has_only_dts else packet.pts)
        return [(picture, self._stamp(picture)) for picture in pictures]

    def _note(self, stamp: int | None) -> None:
        fell = stamp is not None and self._last_stamp is not None and stamp < self._last_stamp
        self._last_stamp, self._since_reordered = stamp, 0 if fell else self._since_reordered + 1
        self._pending.append(stamp)
        while len(self._pending) > self._codec.reorder_depth + 1:
            self._pending.popleft()

    def _stamp(self, picture: VideoFrame) -> float | None:
        """AVI, and whatever was copied from it, stamps B-frames in the order of decoding: stamps then never fall."""
        in_turn = self._pending.popleft() if self._pending else picture.pts
        stamp = picture.pts if self._since_reordered < REORDER_MEMORY else in_turn
        return None if stamp is None else stamp * self._tick
