"""The pictures of the set-up page. Only "camera" and "heights" show anything of the camera's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.drawing.pen import INK, WHITE, Pen
from edge_tracker.drawing.tracks import Trails, draw_tracks
from edge_tracker.frame import Frame, Plane
from edge_tracker.sources.pictures import for_drawing
from edge_tracker.tracking.inspection import Inspection
from edge_tracker.tracking.track import Track

ViewName = Literal["camera", "privacy", "foreground", "heights"]

LEAST_SIDE = 720
"""Smaller pictures are enlarged first, so that labels are sharp."""
FIGURE_COLUMNS, FIGURE_ROWS = (0.12, 0.37, 0.62, 0.87), (0.35, 0.65, 0.95)
# Strokes, in body heights left and up from the feet: legs, arms, back and head.
STICK_FIGURE = (
    [(0.08, 0), (0, 0.48), (-0.08, 0)],
    [(0.13, 0.48), (0.08, 0.8), (-0.08, 0.8), (-0.13, 0.48)],
    [(0, 0.48), (0, 0.86)],
    [(0.06 * np.sin(angle), 0.93 + 0.07 * np.cos(angle)) for angle in np.linspace(0, 2 * np.pi, 16)],
)


def draw_view(view: ViewName, frame: Frame, tracks: Sequence[Track], seen: Inspection, trails: Trails) -> Plane:
    picture = for_drawing(frame)
    scale = max(LEAST_SIDE, *picture.shape) / max(frame.size)
    size = round(frame.size[0] * scale), round(frame.size[1] * scale)
    if view == "privacy":
        image = cv2.resize(np.array([[INK]], np.uint8), size)
    elif view == "foreground":
        image = cv2.cvtColor(cv2.resize(seen.foreground, size), cv2.COLOR_GRAY2BGR)
    else:
        image = cv2.resize(picture, size)
    pen = Pen(np.asarray(image, np.uint8))
    if view == "heights":
        _draw_heights(pen, seen.heights)
    draw_tracks(pen, tracks, seen, trails, opacity={"privacy": 1.0, "foreground": 0.0}.get(view, 0.4))
    return pen.image


def _draw_heights(pen: Pen, heights: NDArray[np.float32] | None) -> None:
    """Figures as tall as the tracker expects someone to be who stands there."""
    pen.image //= 2
    if heights is None:
        pen.label("Not learned yet: walk about alone", pen.width / 2, 8 * pen.unit, WHITE, align=(0.5, 0))
        return
    for row, down in enumerate(FIGURE_ROWS):
        for across in np.add(FIGURE_COLUMNS, 0.08 * (row - 1)):
            tall = pen.height * heights[int(down * heights.shape[0]), int(across * heights.shape[1])]
            feet = np.array((across * pen.width, down * pen.height))
            if tall > 8 * pen.unit:
                for limbs in STICK_FIGURE:
                    pen.stroke(feet - tall * np.array(limbs), WHITE, 1.5)
