"""Plain advice on placing the camera and the lines, from what the tracker measures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from edge_tracker.counting import Line, Point
from edge_tracker.frame import Frame, Plane
from edge_tracker.setup.orientation import Orientation
from edge_tracker.tracking.track import Track
from edge_tracker.tracking.tracker import Tracker

SAMPLE_SECONDS = 0.25
FEWEST_SAMPLES, MOST_SAMPLES = 8, 120
DIM_GREY = 60
"""For the brightest parts of the picture, since a dark floor is no sign of a dark room."""
SMALLEST_BLOB = 0.0005
"""Of the picture's area."""
SMALL_PIXELS = 22
"""A person's height at the working size."""
LYING, SQUAT, SLIM = 0.6, 1.4, 1.9
"""Height over width."""
ROOM_IN_BODIES, LEAST_ROOM = 0.3, 0.06

BLIND = {
    "dark": "It is too dark to count. Add light, or use a camera with infrared.",
    "covered": "The camera seems to be covered, or faces a blank surface.",
    "moved": "The camera has moved. Once it is fixed in place, check that the lines and zones still fit.",
    "slow": "Fewer than two pictures come each second, which is too few to count people.",
    "unregistered": "The camera moves too fast, or sees too little detail, for its motion to be followed.",
}


class Adviser:
    """It measures the foreground as well as the tracks, since a view that needs advice may give no tracks at all."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._orientation = Orientation()
        self._due, self._grey, self._aspect, self._rows = -math.inf, 255.0, 1.0, 1
        self._blobs: deque[tuple[int, int]] = deque(maxlen=MOST_SAMPLES)
        self._bodies: deque[float] = deque(maxlen=MOST_SAMPLES)

    @property
    def has_seen_enough(self) -> bool:
        return len(self._bodies) >= FEWEST_SAMPLES

    def watch(self, frame: Frame, tracks: Sequence[Track]) -> None:
        if frame.seconds < self._due:
            return
        self._due, self._aspect = frame.seconds + SAMPLE_SECONDS, frame.size[0] / frame.size[1]
        self._grey = float(np.percentile(frame.y[::4, ::4], 98))
        if self._tracker.view == "ok":
            foreground = self._tracker.inspect().foreground
            self._rows = len(foreground)
            if blob := _largest_blob(foreground):
                self._measure(frame, *blob)
            self._bodies.extend(track.box.height / frame.size[1] for track in tracks if track.state == "moving")

    def advice(self, lines: Mapping[str, Line]) -> Iterator[str]:
        if blind := BLIND.get(self._tracker.view):
            yield blind
        elif self._grey < DIM_GREY:
            yield "The picture is very dark, so people in dark clothes may be missed. Add light."
        if self._orientation.is_upside_down:
            yield "The picture seems to be upside down. Press Turn twice."
        elif len(self._blobs) >= FEWEST_SAMPLES and self._tracker.shape.kind != "vehicle":
            yield from self._on_the_view()
        needed = max(LEAST_ROOM, ROOM_IN_BODIES * median(self._bodies) if self.has_seen_enough else 0)
        for name, line in lines.items():
            if max(_room_beside(*ends, self._aspect) for ends in pairwise(line.points)) < min(needed, 0.2):
                yield f"The line “{name}” is too near the edge. People must be seen on both sides: move it inwards."

    def _measure(self, frame: Frame, left: int, top: int, width: int, height: int) -> None:
        frame = frame.at_working_size()
        rows, columns = frame.y.shape
        if 0 < left < columns - width and 0 < top < rows - height:  # the picture's edge does not cut it
            self._blobs.append((width, height))
        if self._tracker.shape.kind == "upright" and height >= max(SMALL_PIXELS, SQUAT * width):
            self._orientation.look(frame.to_bgr(), left, top, width, height)

    def _on_the_view(self) -> Iterator[str]:
        slimness = median(height / width for width, height in self._blobs)
        upright = self._tracker.shape.kind == "upright"
        if upright and slimness < LYING:
            yield "What moves is much wider than tall. If the picture is on its side, turn it."
        elif upright and slimness < SQUAT:
            yield "People look as wide as they are tall. If the camera looks straight down, choose “People from above”."
        elif not upright and slimness > SLIM:
            yield "People look tall and slim. Unless the camera looks straight down, choose “People from the side”."
        if (pixels := median(max(blob) for blob in self._blobs)) < SMALL_PIXELS:
            share = f"{pixels / self._rows:.0%} of the picture's height"
            yield f"People look too small, about {share}. Move the camera closer, or zoom in."


def _largest_blob(foreground: Plane) -> Sequence[int] | None:
    """Its left, top, width and height."""
    contours, _ = cv2.findContours((foreground > 127).view("uint8"), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(contours, key=cv2.contourArea, default=None)
    if largest is None or cv2.contourArea(largest) < SMALLEST_BLOB * foreground.size:
        return None
    return cv2.boundingRect(largest)


def _room_beside(start: Point, end: Point, aspect: float) -> float:
    """From a line's middle to the picture's edge, at right angles on its tighter side, in heights of the picture."""
    (x0, y0), (x1, y1) = start, end
    dx, dy, x, y = (x1 - x0) * aspect, y1 - y0, (x0 + x1) / 2, (y0 + y1) / 2
    gaps = (min(x, 1 - x) * aspect, dy), (min(y, 1 - y), dx)
    return min(gap * math.hypot(dx, dy) / abs(slant) for gap, slant in gaps if slant)
