"""Draws what the tracker believes: silhouettes, boxes or ellipses, ids and trails."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.counting import Anchor
from edge_tracker.drawing.pen import Colour, Pen
from edge_tracker.frame import Frame, Plane
from edge_tracker.tracking.inspection import Inspection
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
# Row 0 is for pixels that nobody owns.
COLOUR_TABLE = np.array([(0, 0, 0), *PALETTE], np.uint8)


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
    _draw_silhouettes(pen, seen.owners, opacity)
    _draw_outlines(pen, tracks, seen, scale)


def draw_inset(pen: Pen, tracks: Sequence[Track], seen: Inspection) -> None:
    """Pose, stable appearance and stable weight, side by side as in Lim and Kriegman's figures, oldest track first."""
    margin = left = round(8 * pen.unit)
    height = round(64 * pen.unit)
    top = pen.height - height - margin
    for track_id in sorted(track.id for track in tracks if track.id in seen.layers):
        layer = seen.layers[track_id]
        panes = np.hstack([_pane(picture, height) for picture in (layer.pose, layer.stable_mean, layer.stable_weight)])
        right = left + panes.shape[1]
        if top < 0 or right > pen.width // 2:
            return
        pen.image[top : top + height, left:right] = cv2.cvtColor(panes, cv2.COLOR_GRAY2BGR)
        corners = [(left, top), (right, top), (right, top + height), (left, top + height)]
        pen.stroke(corners, colour_of(track_id), closed=True)
        pen.label(str(track_id), left, top, colour_of(track_id))
        left = right + margin


def _draw_silhouettes(pen: Pen, owners: NDArray[np.int32], opacity: float) -> None:
    """Tint each pixel in its owner's colour."""
    owned = (owners > 0).view(np.uint8)
    left, top, width, height = cv2.boundingRect(owned)
    across, down = pen.width / owners.shape[1], pen.height / owners.shape[0]
    region = pen.image[
        round(top * down) : round((top + height) * down), round(left * across) : round((left + width) * across)
    ]
    if not region.size:
        return
    window = np.s_[top : top + height, left : left + width]
    colours = COLOUR_TABLE.take((owners[window] % len(PALETTE) + 1) * owned[window], axis=0)
    size = region.shape[1], region.shape[0]
    kept = cv2.cvtColor(cv2.resize(255 - owned[window] * np.uint8(255 * opacity), size), cv2.COLOR_GRAY2BGR)
    region[:] = cv2.addWeighted(cv2.multiply(region, kept, scale=1 / 255), 1, cv2.resize(colours, size), opacity, 0)


def _draw_outlines(pen: Pen, tracks: Sequence[Track], seen: Inspection, scale: tuple[float, float]) -> None:
    """A box or an ellipse round each track, and its id."""
    for track in tracks:
        left, top, width, height = track.box
        layer, colour = seen.layers.get(track.id), colour_of(track.id)
        if layer and layer.ellipse:
            outline = _ellipse(*layer.ellipse)
        else:
            outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height) + (left, top)
        pen.stroke(outline * scale, colour, closed=True)
        returning = f" (was {track.returning_of})" if track.returning_of is not None else ""
        pen.label(f"{track.id}{returning}", left * scale[0], top * scale[1], colour)


def _pane(picture: Plane, height: int) -> Plane:
    return np.asarray(cv2.resize(picture, (max(1, height * picture.shape[1] // picture.shape[0]), height)), np.uint8)


def _ellipse(x: float, y: float, half_length: float, half_width: float, degrees: float) -> NDArray[np.float64]:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    rim = (half_length * np.cos(angles) + 1j * half_width * np.sin(angles)) * np.exp(1j * np.radians(degrees))
    return np.column_stack([x + rim.real, y + rim.imag])
