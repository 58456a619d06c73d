"""Tracks the camera with the settings on the page, saved or not."""

from __future__ import annotations

import threading
from collections import deque
from dataclasses import asdict, replace
from typing import Any

import cv2

from edge_tracker.config import Config
from edge_tracker.drawing.tracks import Trails
from edge_tracker.drawing.views import ViewName, draw_view
from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.setup.advice import Adviser
from edge_tracker.sources.camera import RETRY_SECONDS, Camera
from edge_tracker.tracking.track import Track

WAIT_SECONDS = 0.25
RECENT_EVENTS = 6
JPEG_QUALITY = 80


class Live:
    """One camera and one tracker, from `start` to `stop`. It publishes nothing and saves nothing."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._pipeline = Pipeline(config.layout, shape=config.shape, moving_camera=config.moving_camera)
        self._adviser = Adviser(self._pipeline.tracker)
        self._trails = Trails(self._pipeline.tracker.shape.anchor)
        self._events: deque[dict[str, Any]] = deque(maxlen=RECENT_EVENTS)
        self._latest: tuple[Frame, list[Track]] | None = None
        self._problem = None if config.camera.source else "Choose a camera to begin."
        self._changed = threading.Condition()  # guards the pipeline and all that is made from it
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="tracker", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def adopt(self, config: Config) -> bool:
        """Count by this config's zones and lines from now on, unless it needs another camera or tracker."""
        if any(getattr(config, key) != getattr(self._config, key) for key in ("camera", "shape", "moving_camera")):
            return False
        with self._changed:
            if config.layout != self._pipeline.counter.layout:
                self._pipeline.set_layout(config.layout)
        return True

    def picture(self, view: ViewName) -> bytes | None:
        """The next frame as a JPEG, or None if none comes soon. Nothing is drawn while nobody looks."""
        with self._changed:
            if not self._changed.wait(2 * WAIT_SECONDS) or not self._latest:
                return None
            frame, tracks = self._latest
            image = draw_view(view, frame, tracks, self._pipeline.tracker.inspect(), self._trails)
        return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()

    def status(self) -> dict[str, Any]:
        counter = self._pipeline.counter
        with self._changed:
            seeing = bool(self._latest) and not self._problem
            known = seeing and self._pipeline.tracker.view == "ok"
            return {
                "camera": repr(self._config.source) if self._config.camera.source else None,
                "problem": self._problem or (None if seeing else "Waiting for the camera…"),
                "count": counter.count if known else None,
                "zones": [(name, counter.zone_count(name) if known else None) for name in counter.layout.zones],
                "lines": [(name, dict(counter.totals.of(name))) for name in counter.layout.lines],
                "events": list(self._events),
                "advice": list(self._adviser.advice(counter.layout.lines)) if seeing else [],
                "measured": self._adviser.has_seen_enough,
            }

    def _work(self) -> None:
        while self._config.camera.source and not self._stopping.is_set():
            try:
                self._follow_camera()
            except InputError as error:
                self._problem = str(error)
                self._stopping.wait(RETRY_SECONDS)
            except Exception:
                self._problem = "Tracking has failed. The terminal shows why."
                raise

    def _follow_camera(self) -> None:
        """Until a file ends. It is then played again, as if after an outage."""
        start = self._latest[0].seconds + RETRY_SECONDS if self._latest else 0.0
        with Camera(self._config.source) as camera:
            while not camera.finished and not self._stopping.is_set():
                if frame := camera.read(WAIT_SECONDS):
                    self._track(replace(frame, seconds=start + frame.seconds))
                if frame or camera.problem:
                    self._problem = camera.problem

    def _track(self, frame: Frame) -> None:
        with self._changed:
            tracks, events = self._pipeline.step(frame)
            self._latest = frame, tracks
            self._trails.extend(tracks, frame)
            self._adviser.watch(frame, tracks)
            self._events.extendleft({"type": event.type, **asdict(event)} for event in events)
            self._changed.notify_all()
