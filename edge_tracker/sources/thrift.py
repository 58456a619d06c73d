"""Decoding a large live stream for less."""

from __future__ import annotations

import math
from collections import deque

from av import Packet, VideoFrame, VideoStream

LARGE_PIXELS = 1280 * 720
LEAST_SPACING = 0.7
"""Of the wanted period. Asked for 15 frames a second, this halves 25 and 30, and leaves 20 alone."""


class Thrift:
    """Leaves out detail that scaling would lose, and frames beyond the wanted rate. Small streams stay whole."""

    def __init__(self, stream: VideoStream, fps: float) -> None:
        self._codec, self._tick = stream.codec_context, float(stream.time_base or 0)
        large = self._codec.width * self._codec.height >= LARGE_PIXELS
        self._spacing = LEAST_SPACING / fps if large else 0.0
        self._recent: deque[tuple[float, bool]] = deque(maxlen=8)
        self._passed_at = -math.inf
        if large:
            self._codec.options = {**self._codec.options, "skip_loop_filter": "nokey"}

    def prepare(self, packet: Packet[VideoStream]) -> None:
        """A frame may be skipped if its neighbours so far are not. The codec still decodes one that others need."""
        if self._spacing and packet.pts is not None:
            stamp = packet.pts * self._tick
            near = [skipped for other, skipped in self._recent if abs(stamp - other) < self._spacing]
            spare = bool(near) and not any(near)
            self._codec.skip_frame = "NONREF" if spare else "DEFAULT"
            self._recent.append((stamp, spare))

    def passes(self, picture: VideoFrame, seconds: float) -> bool:
        """Whether to scale and track it. The rare key frames always pass, since they show if the picture is live."""
        if seconds - self._passed_at < self._spacing and (self._codec.codec.intra_only or not picture.key_frame):
            return False
        self._passed_at = seconds
        return True
