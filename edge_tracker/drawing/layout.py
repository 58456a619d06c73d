"""Draws zones, lines and ignore masks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from edge_tracker.counting import Counter, Layout, Line, Point
from edge_tracker.drawing.pen import INK, WHITE, Colour, Pen
from edge_tracker.frame import Plane

ZONE: Colour = (248, 189, 56)
LINE: Colour = (36, 204, 250)
ARROW_LENGTH = 30


def draw_layout(image: Plane, layout: Layout, counter: Counter | None = None) -> Plane:
    """Draw on a BGR image in place, with the counts if there is a counter, and return it."""
    pen = Pen(image)
    for name, points in layout.masks.items():
        _draw_area(pen, points, INK, 0.55, f"{name} (ignored)")
    for name, zone in layout.zones.items():
        count = counter.zone_count(name) if counter else 0
        _draw_area(pen, zone.points, ZONE, 0.28 if count else 0.1, f"{name}: {count}" if counter else name)
    for name, line in layout.lines.items():
        _draw_line(pen, line, "{}: {in} in, {out} out".format(name, **counter.totals.of(name)) if counter else name)
    return image


def _draw_area(pen: Pen, points: Sequence[Point], colour: Colour, opacity: float, caption: str) -> None:
    corners = np.multiply(points, (pen.width, pen.height))
    pen.fill(corners, colour, opacity)
    pen.stroke(corners, colour, 1.5, closed=True)
    x, y = corners[np.argmax(corners[:, 1] - corners[:, 0] / 100)]
    pen.label(caption, x, y, colour, align=(0, 0))


def _draw_line(pen: Pen, line: Line, caption: str) -> None:
    points = np.multiply(line.points, (pen.width, pen.height))
    start, end = max(pairwise(points), key=lambda ends: math.dist(*ends))
    along = (end - start) / np.linalg.norm(end - start) * pen.unit
    inwards, middle = np.array([-along[1], along[0]]), (start + end) / 2
    tip = middle + ARROW_LENGTH * inwards
    pen.stroke(points, LINE, 2)
    pen.stroke([middle, tip - 8 * inwards], LINE, 2)
    pen.fill([tip, tip - 11 * inwards + 6 * along, tip - 11 * inwards - 6 * along], LINE)
    x, y = tip + 13 * inwards
    pen.label("in", x, y, WHITE, align=(0.5, 0.5))
    pen.label(caption, points[0, 0], points[0, 1], LINE, align=(0.5, float(points[0, 1] <= points[1, 1])))
