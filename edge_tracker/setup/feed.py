"""One camera for all the tabs that show it, since a Pi or USB camera can be opened only once."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from dataclasses import replace

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.sources.camera import RETRY_SECONDS, Camera
from edge_tracker.sources.source import Source

WAIT_SECONDS = 0.25
WAITING = "Waiting for the camera…"
NO_SUCH_FILE = "There is no such file or device. A network camera's address starts with rtsp:// or http://."


class Feed:
    """Hands every frame to `watch`, in a thread of its own, until it is stopped."""

    def __init__(self, source: Source, watch: Callable[[Source, Frame], None]) -> None:
        self._source, self._watch = source, watch
        self.problem: str | None = WAITING
        self._seconds = -RETRY_SECONDS
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="tracker", daemon=True)
        self._thread.start()

    @property
    def name(self) -> str:
        return "Not found" if self._is_missing else repr(self._source)

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    @property
    def _is_missing(self) -> bool:
        """Then it may be a mistyped address with a password in it, which must not be repeated."""
        return self._source.kind == "file" and not os.path.exists(self._source.address)  # noqa: PTH110 (Path's raises)

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._follow_camera()
            except InputError as error:
                self.problem = NO_SUCH_FILE if self._is_missing else str(error)
                self._stopping.wait(RETRY_SECONDS)
            except Exception:
                self.problem = "Tracking has failed. The terminal shows why."
                raise

    def _follow_camera(self) -> None:
        """Until a file ends. It is then played again, as if after an outage."""
        start = self._seconds + RETRY_SECONDS
        with Camera(self._source) as camera:
            while not camera.finished and not self._stopping.is_set():
                if frame := camera.read(WAIT_SECONDS):
                    self._seconds = start + frame.seconds
                    self._watch(self._source, replace(frame, seconds=self._seconds))
                if frame or camera.problem:
                    self.problem = camera.problem
