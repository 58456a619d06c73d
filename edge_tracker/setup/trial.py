"""Tracks the camera with the settings in one tab, saved or not. It publishes nothing and saves nothing."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict, deque
from dataclasses import asdict, replace
from typing import Any

import cv2
import numpy as np

from edge_tracker.counting import Layout, LineCrossed
from edge_tracker.drawing.tracks import Trails
from edge_tracker.drawing.views import ViewName, draw_view
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.setup.advice import Adviser
from edge_tracker.setup.proposal import Proposal
from edge_tracker.sources.pictures import DecodedFrame, turned, turned_size
from edge_tracker.tracking.track import Track

PICTURE_SECONDS = 0.5
RECENT_EVENTS = 6
JPEG_QUALITY = 80


class Trial:
    def __init__(self, proposal: Proposal) -> None:
        config = proposal.config
        self._needs = _needs(proposal)
        self.source = replace(config.source, rotate=0) if config.camera.source else None
        self._rotate = config.camera.rotate
        self._pipeline = Pipeline(proposal.layout, shape=proposal.shape, moving_camera=config.moving_camera)
        self._adviser = Adviser(self._pipeline.tracker)
        self._trails = Trails(proposal.shape.anchor)
        self._events: deque[dict[str, Any]] = deque(maxlen=RECENT_EVENTS)
        self._crossings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._headings: dict[str, Any] = {}
        self._latest: tuple[Frame, list[Track]] | None = None
        self._changed = threading.Condition()  # guards the pipeline and all that is made from it
        self.adopt(proposal)

    def adopt(self, proposal: Proposal) -> bool:
        """Count by these zones and lines from now on, unless they come with another camera or tracker."""
        if _needs(proposal) != self._needs:
            return False
        with self._changed:
            self._names = {key: marking.name for key, marking in proposal.settings.markings.items()}
            if (layout := proposal.layout) != self._pipeline.counter.layout:
                self._pipeline.set_layout(layout)
            self._follow_swaps(layout)
        return True

    def track(self, frame: Frame) -> None:
        frame = _turned(frame, self._rotate)
        with self._changed:
            tracks, events = self._pipeline.step(frame)
            self._latest = frame, tracks
            self._trails.extend(tracks, frame)
            self._adviser.watch(frame, tracks)
            for event in events:
                self._events.appendleft({"type": event.type, **asdict(event)})
                if isinstance(event, LineCrossed):
                    self._crossings[event.line][event.direction] += 1
            self._changed.notify_all()

    def picture(self, view: ViewName) -> bytes | None:
        """The next frame as a JPEG, or None if none comes soon. Nothing is drawn while nobody looks."""
        with self._changed:
            if not self._changed.wait(PICTURE_SECONDS) or not self._latest:
                return None
            frame, tracks = self._latest
            image = draw_view(view, frame, tracks, self._pipeline.tracker.inspect(), self._trails)
        return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()

    def status(self, *, seeing: bool) -> dict[str, Any]:
        counter = self._pipeline.counter
        with self._changed:
            seeing = seeing and bool(self._latest)
            known = seeing and self._pipeline.tracker.view == "ok"
            zones = {key: counter.zone_count(key) if known else None for key in counter.layout.zones}
            lines = {key: {"in": 0, "out": 0, **self._crossings[key]} for key in counter.layout.lines}
            named = {self._names[key]: line for key, line in counter.layout.lines.items()}
            return {
                "count": counter.count if known else None,
                "tallies": zones | lines,
                "events": list(self._events),
                "advice": list(self._adviser.advice(named)) if seeing else [],
                "measured": seeing and self._adviser.has_seen_enough,
            }

    def _follow_swaps(self, layout: Layout) -> None:
        """Whoever went in over a line that now faces the other way went out."""
        other = {"in": "out", "out": "in"}
        for key, line in layout.lines.items():
            heading = np.subtract(line.points[-1], line.points[0])
            if heading @ self._headings.get(key, heading) < 0:
                self._crossings[key] = Counter({other[way]: count for way, count in self._crossings[key].items()})
                swapped = (
                    e | {"direction": other[e["direction"]]} if e.get("line") == key else e for e in self._events
                )
                self._events = deque(swapped, RECENT_EVENTS)
            self._headings[key] = heading


def _needs(proposal: Proposal) -> object:
    return proposal.config.camera, proposal.config.shape, proposal.shape.kind, proposal.config.moving_camera


def _turned(frame: Frame, rotate: int) -> Frame:
    y, u, v = turned([frame.y, frame.u, frame.v], rotate)
    frame = replace(frame, y=y, u=u, v=v, size=turned_size(frame.size, rotate))
    return replace(frame, rotate=(frame.rotate + rotate) % 360) if isinstance(frame, DecodedFrame) else frame
