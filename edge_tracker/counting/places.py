"""Where a track is, as zones and lines see it."""

from __future__ import annotations

from typing import NamedTuple

from edge_tracker.counting.layout import Point
from edge_tracker.tracking.track import Box

Size = tuple[int, int]

MARGIN = 0.15
"""How far past a line, or out of a zone, someone must be for it to count, in body heights. Swaying stays within it."""
WALKING_BODIES_PER_SECOND = 0.2
TOUCHING_BODIES = 0.1
EDGE_BAND = 0.2
"""In picture heights. Nearer the edge than this, too little of a body may be in view for it to be tracked."""
BOTTOM_BAND = 0.035
"""In picture heights. What is drawn this near the bottom of the picture is meant to reach it."""


class Place(NamedTuple):
    """The anchors of a box cut to the picture. The unit is the picture's height, so resolution does not matter."""

    seconds: float
    x: float
    feet: float
    centre: float
    body: float

    @classmethod
    def of(cls, box: Box, seconds: float, size: Size) -> Place:
        left, top, right, bottom = corners_inside(box, size)
        unit = size[1]
        return cls(seconds, (left + right) / 2 / unit, bottom / unit, (top + bottom) / 2 / unit, box.height / unit)

    @property
    def seat(self) -> float:
        """The hips of someone who sits."""
        return 0.8 * self.centre + 0.2 * self.feet

    def at_edge(self, box: Box, way: Point, size: Size) -> Place:
        """Where the anchors meet the edge of the picture, if the box touches that edge and `way` leads through it."""
        left, top, right, bottom = (side / size[1] for side in corners_inside(box, size))
        width, touching, walking = size[0] / size[1], TOUCHING_BODIES * self.body, WALKING_BODIES_PER_SECOND * self.body

        def carried(anchor: float, near: float, far: float, end: float, speed: float) -> float:
            if speed < -walking and near < touching and anchor < EDGE_BAND:
                return 0.0
            return end if speed > walking and far > end - touching and anchor > end - EDGE_BAND else anchor

        feet, centre = (carried(y, top, bottom, 1.0, way[1]) for y in (self.feet, self.centre))
        return self._replace(x=carried(self.x, left, right, width, way[0]), feet=feet, centre=centre)


def corners_inside(box: Box, size: Size) -> tuple[float, float, float, float]:
    """Left, top, right and bottom of the part of a box that is in the picture."""
    left, top, right, bottom = box.left, box.top, box.left + box.width, box.top + box.height
    width, height = size
    if left < 0 or right > width:
        left, right = min(max(left, 0), width), min(max(right, 0), width)
    if top < 0 or bottom > height:
        top, bottom = min(max(top, 0), height), min(max(bottom, 0), height)
    return left, top, right, bottom
