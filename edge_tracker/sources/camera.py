"""Any source as a live camera."""

from __future__ import annotations

import threading
import time
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.network import network_frames
from edge_tracker.sources.picamera import picamera_frames
from edge_tracker.sources.reception import STALL_SECONDS, Reception
from edge_tracker.sources.source import Source
from edge_tracker.sources.usb import usb_frames
from edge_tracker.sources.video import VideoFile

LATE_SECONDS = 0.4
MOST_WAITING = 8
RETRY_SECONDS = 2.0
STUCK_SECONDS = 60.0
CLOSE_SECONDS = 1.0
LONGEST_TRIAL_SECONDS = 20.0
READERS = {"picamera": picamera_frames, "usb": usb_frames, "stream": network_frames}


def connect(source: Source, reception: Reception | None = None) -> Generator[Frame, None, None]:
    """The frames of one connection, with a file played in real time. Any failure raises an InputError."""
    if source.kind == "file":
        yield from _played(source)
        return
    try:
        yield from READERS[source.kind](source, reception or Reception())
    except InputError as error:
        raise InputError(f"camera {source}: {error}") from None


def try_out(source: Source) -> Frame:
    """A frame, once the camera has shown that its picture is live. That takes until its second key frame."""
    reception = Reception()
    with closing(connect(source, reception)) as frames:
        if source.kind in ("file", "picamera"):
            return next(frames)
        return next(frame for frame in frames if reception.freeze.alive or frame.seconds > LONGEST_TRIAL_SECONDS)


def _played(source: Source) -> Generator[Frame, None, None]:
    start = None
    with VideoFile(Path(source.address), rotate=source.rotate) as video:
        for frame in video:
            start = start or time.monotonic()
            time.sleep(max(0.0, start + frame.seconds - time.monotonic()))
            yield frame


class Camera:
    """Reads a source in a thread, drops frames that are late, and reconnects for ever. A file is played once.

    An outage shows as a gap of at least `RETRY_SECONDS` in the frames' times.
    """

    def __init__(self, source: Source, *, drawable: bool = True) -> None:
        """A frame that is `drawable` holds on to its full-size picture, which costs megabytes while it waits."""
        self.source, self._drawable = source, drawable
        self.finished = False
        """The file has been read to its end."""
        self._waiting: SimpleQueue[tuple[float, Frame] | Exception | None] = SimpleQueue()
        self._overflowed = self._late = 0  # one for each thread
        self._reception = Reception()
        self._failure: str | None = None
        self._heard_at = self._tried_at = time.monotonic()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="camera", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(CLOSE_SECONDS)

    @property
    def dropped(self) -> int:
        return self._overflowed + self._late + self._reception.lost

    @property
    def problem(self) -> str | None:
        """Why no pictures come, or None if they do."""
        stalled = time.monotonic() - self._heard_at > STALL_SECONDS
        return self._failure or (f"camera {self.source}: it sends no pictures" if stalled else None)

    @property
    def warning(self) -> str | None:
        """What harms the count although it goes on."""
        harm = "some of its pictures come damaged, so crossings may be missed; check its cable or Wi-Fi"
        return f"camera {self.source}: {harm}" if self._reception.harmed else None

    @property
    def stuck(self) -> bool:
        """A driver has ignored its time-out, and only a new process can try again."""
        return time.monotonic() - max(self._heard_at, self._tried_at) > STUCK_SECONDS

    def read(self, timeout: float) -> Frame | None:
        """The next frame that is not late, or None if none comes in time. A bad file raises an InputError."""
        while True:
            try:
                item = self._waiting.get(timeout=timeout)
            except Empty:
                return None
            if item is None:
                self.finished = True
                return None
            if isinstance(item, Exception):
                raise item
            if self._waiting.empty() or time.monotonic() - item[0] < LATE_SECONDS:
                return item[1]
            self._late += 1

    def _work(self) -> None:
        try:
            if self.source.kind == "file":
                self._relay(connect(self.source))
            else:
                self._relay_for_ever()
        except Exception as error:
            self._waiting.put(error)
        self._waiting.put(None)

    def _relay_for_ever(self) -> None:
        while not self._closing.is_set():
            self._tried_at = time.monotonic()
            try:
                self._relay(connect(self.source, self._reception))
            except InputError as error:
                self._failure = str(error)
            self._closing.wait(RETRY_SECONDS)
            self._reception.timeline.skip(time.monotonic() - max(self._heard_at, self._tried_at))

    def _relay(self, frames: Generator[Frame, None, None]) -> None:
        with closing(frames):
            for frame in frames:
                if self._closing.is_set():
                    return
                self._heard_at, self._failure = time.monotonic(), None
                if self._waiting.qsize() >= MOST_WAITING:
                    with suppress(Empty):
                        self._waiting.get_nowait()
                        self._overflowed += 1
                kept = frame if self._drawable else Frame(frame.y, frame.u, frame.v, frame.seconds, frame.size)
                self._waiting.put((self._heard_at, kept))
