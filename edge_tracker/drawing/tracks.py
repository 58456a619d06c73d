"""Draws what the tracker believes: silhouettes, boxes or ellipses, ids and trails."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.counting import Anchor
from edge_tracker.drawing.pen import Colour, Pen
from edge_tracker.frame import Frame
from edge_tracker.tracking.inspection import Inspection, LayerPicture
from edge_tracker.tracking.track import Track

TRAIL_SECONDS = 3.0
PALETTE: tuple[Colour, ...] = (
    (120, 220, 80),
    (110, 110, 255),
    (255, 190, 70),
    (240, 130, 230),
    (70, 170, 255),
    (255, 150, 160),
    (90, 235, 200),
    (220, 225, 70),
)


def colour_of(track_id: int) -> Colour:
    return PALETTE[track_id % len(PALETTE)]


class Trails:
    """Where each track has lately been, in the pixels of the source."""

    def __init__(self, anchor: Anchor) -> None:
        self.size = (1, 1)
        self._share_down = 1.0 if anchor == "feet" else 0.5
        self._steps: dict[int, deque[tuple[float, float, float]]] = {}

    def extend(self, tracks: Sequence[Track], frame: Frame) -> None:
        self.size, seconds = frame.size, frame.seconds
        self._steps = {track.id: self._steps.get(track.id, deque()) for track in tracks}
        for track in tracks:
            steps = self._steps[track.id]
            for when, (left, top, width, height) in (*track.earlier, (seconds, track.box)):
                steps.append((when, left + width / 2, top + height * self._share_down))
            while steps[0][0] < seconds - TRAIL_SECONDS:
                steps.popleft()

    def draw(self, pen: Pen, scale: tuple[float, float]) -> None:
        for track_id, steps in self._steps.items():
            pen.stroke(np.array(steps)[:, 1:] * scale, colour_of(track_id), 1.6)


def draw_tracks(pen: Pen, tracks: Sequence[Track], seen: Inspection, trails: Trails, opacity: float = 0.4) -> None:
    scale = pen.width / trails.size[0], pen.height / trails.size[1]
    trails.draw(pen, scale)
    _draw_silhouettes(pen, seen, opacity)
    draw_outlines(pen, tracks, seen.layers, scale)


def _draw_silhouettes(pen: Pen, seen: Inspection, opacity: float) -> None:
    """Tint each pixel in its owner's colour."""
    scale = pen.width / seen.owners.shape[1], pen.height / seen.owners.shape[0]
    for track_id in seen.layers:
        owned = (seen.owners == track_id).view(np.uint8)
        left, top, width, height = cv2.boundingRect(owned)
        window = owned[top : top + height + 1, left : left + width + 1]
        for contour in cv2.findContours(window, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(left, top))[0]:
            pen.fill((contour.reshape(-1, 2) + 0.5) * scale, colour_of(track_id), opacity)


def draw_outlines(
    pen: Pen, tracks: Sequence[Track], layers: Mapping[int, LayerPicture], scale: tuple[float, float]
) -> None:
    """A box or an ellipse round each track, and its id."""
    for track in tracks:
        left, top, width, height = track.box
        layer, colour = layers.get(track.id), colour_of(track.id)
        if layer and layer.ellipse:
            outline = _ellipse(*layer.ellipse)
        else:
            outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height) + (left, top)
        pen.stroke(outline * scale, colour, closed=True)
        returning = f" (was {track.returning_of})" if track.returning_of is not None else ""
        pen.label(f"{track.id}{returning}", left * scale[0], top * scale[1], colour)


def _ellipse(x: float, y: float, half_length: float, half_width: float, degrees: float) -> NDArray[np.float64]:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    rim = (half_length * np.cos(angles) + 1j * half_width * np.sin(angles)) * np.exp(1j * np.radians(degrees))
    return np.column_stack([x + rim.real, y + rim.imag])
