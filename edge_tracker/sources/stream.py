"""The packets of a network or USB camera to frames."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import islice

from av import FFmpegError, Packet, VideoFrame, VideoStream

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.decoding import Decoder, frame_rate
from edge_tracker.sources.pace import Pace
from edge_tracker.sources.pictures import Converter
from edge_tracker.sources.reception import STALL_SECONDS, Reception
from edge_tracker.sources.source import Source
from edge_tracker.sources.thrift import Thrift
from edge_tracker.sources.timeline import Timeline

HEALING_SECONDS = 3.0
"""A stream is joined at a key frame. Some have none, and build up their picture gradually instead."""
MOST_BACKLOG_SECONDS = 3.0
UNUSABLE_SECONDS = 4.0
CLOSED = "it closed the stream"
UNSTAMPED = "mpjpeg", "mjpeg", "jpeg_pipe"
"""FFmpeg makes up 25 frames a second for these."""

Packets = Iterator["Packet[VideoStream] | None"]
"""None stands for a frame that the driver has spoilt."""
Timed = Iterator[tuple[VideoFrame, float]]
"""Pictures, with the real seconds since the first."""


def live_frames(stream: VideoStream, packets: Packets, source: Source, reception: Reception) -> Iterator[Frame]:
    """The frames of one connection. A live source has no proper end, so this always ends in an InputError."""
    decoder, converter, period = Decoder(stream), Converter(source.rotate), 1 / frame_rate(stream)
    thrift = Thrift(stream, source.fps)
    whole, least_behind = False, float("inf")
    for picture, real in _unless_still(stream, _timed(stream, decoder, thrift, packets, reception)):
        # Frames that are not yet decoded cannot be dropped, so slow decoding would make every count later and later.
        least_behind = min(least_behind, behind := time.thread_time() - real)
        if behind - least_behind > MOST_BACKLOG_SECONDS:
            raise InputError("this device cannot decode it fast enough; use the camera's smaller sub-stream")
        # Later damage is tracked through: the decoder patches it, and waiting for a key frame would lose people.
        whole = whole or picture.key_frame or real >= HEALING_SECONDS
        if reception.ruined:
            reception.lost += 1
        elif whole and thrift.passes(picture, real):
            frame = converter.convert(picture, reception.timeline.place(real, period), decoder.pixel_aspect)
            reception.freeze.watch(frame, key=picture.key_frame)
            if reception.freeze.frozen:
                raise InputError("its picture is frozen")
            yield frame
    raise InputError(CLOSED)


def _timed(stream: VideoStream, decoder: Decoder, thrift: Thrift, packets: Packets, reception: Reception) -> Timed:
    stamps, pace, period = Timeline(STALL_SECONDS), Pace(), 1 / frame_rate(stream)
    unstamped = stream.container.format.name in UNSTAMPED
    asked_at = usable_at = time.monotonic()
    waited = 0.0
    for packet in packets:
        now, lost = time.monotonic(), decoder.lost
        waited += now - asked_at
        pictures = []
        if packet is not None:
            thrift.prepare(packet)
            pictures = decoder.decode(packet)
        if packet is None or decoder.lost > lost:
            reception.lost += 1
        elif not reception.ruined:
            usable_at = now
        if now - usable_at > UNUSABLE_SECONDS:
            raise InputError("its pictures are too damaged to be used")
        for picture, stamp in pictures:
            reception.note_picture(patched=picture.is_corrupt)
            yield picture, pace.correct(stamps.place(now if unstamped else stamp, period), now, waited)
            waited = 0.0
        asked_at = time.monotonic()


def _unless_still(stream: VideoStream, pictures: Timed) -> Timed:
    """Holds the first picture back until a second shows that this is video."""
    opening = list(islice(pictures, 1))
    try:
        opening += islice(pictures, 1)
    except FFmpegError:  # as when a snapshot comes without its length
        if not stream.container.format.name.endswith("_pipe"):
            raise
    if len(opening) == 1:
        raise InputError("it sends one still picture, not video; use the address of its RTSP or MJPEG stream")
    while opening:
        yield opening.pop(0)
    yield from pictures
