"""Everything in a scene is built of parts, each the hull round a few balls."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.scenes.camera import Camera, Floats, Size
from edge_tracker.scenes.routes import Route
from edge_tracker.tracking.track import Box

Colour = tuple[float, ...]
"""Blue, green and red."""
Ball = tuple[float, float, float, float]
"""Ahead, to the left, up, and the radius."""

SUBPIXEL_BITS = 4
NEAREST = 0.1
RING = np.array([(math.cos(step * math.tau / 12), math.sin(step * math.tau / 12)) for step in range(12)])


class Part(NamedTuple):
    colour: Colour
    balls: Sequence[Ball]


@dataclass
class Actor:
    """Something that follows a route."""

    route: Route

    def parts(self, seconds: float) -> list[Part]:
        """In its own axes."""
        raise NotImplementedError


def shade(colour: Colour, factor: float) -> Colour:
    return tuple(min(255.0, channel * factor) for channel in colour)


def grounded(parts: list[Part], scale: float) -> list[Part]:
    """Scaled, with the lowest point on the ground."""
    floor = min(up - radius for part in parts for _, _, up, radius in part.balls)
    return [
        Part(colour, [(x * scale, y * scale, (z - floor) * scale, radius * scale) for x, y, z, radius in balls])
        for colour, balls in parts
    ]


class Solid:
    """An actor at one moment, in the world's axes."""

    def __init__(self, actor: Actor, seconds: float) -> None:
        parts = actor.parts(seconds)
        self._colours = [part.colour for part in parts]
        self._edges = [0, *itertools.accumulate(len(part.balls) for part in parts)]
        balls = np.array([ball for part in parts for ball in part.balls])
        place, heading = actor.route.place(seconds), actor.route.heading(seconds)
        cos, sin = math.cos(heading), math.sin(heading)
        self.centres: Floats = balls[:, :3] @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + (*place, 0)
        self.radii: Floats = balls[:, 3]
        self.base = (*place, float((balls[:, 2] - self.radii).min()), 1.0)

    def seen(self, camera: Camera, matrix: Floats, size: Size, warp: Floats | None = None) -> Figure:
        """As the camera sees it, after a linear `warp` of the world such as a mirror."""
        centres = self.centres if warp is None else self.centres @ warp.T
        projected = centres @ matrix[:, :3].T + matrix[:, 3]
        depths = np.maximum(projected[:, 2:], NEAREST)
        radii = self.radii[:, None] / depths * camera.focal_lengths(size)
        rings = (projected[:, :2] / depths)[:, None] + radii[:, None] * RING
        # OpenCV puts whole coordinates at pixel centres.
        fixed = ((rings - 0.5) * (1 << SUBPIXEL_BITS)).astype(np.int32)
        distances = np.add.reduceat(depths[:, 0], self._edges[:-1]) / np.diff(self._edges)
        order = np.argsort(-distances.round(4), kind="stable").tolist()
        outlines = [fixed[self._edges[part] : self._edges[part + 1]].reshape(-1, 2) for part in order]
        (left, top), (right, bottom) = rings.min(axis=(0, 1)).tolist(), rings.max(axis=(0, 1)).tolist()
        colours, box = [self._colours[part] for part in order], Box(left, top, right - left, bottom - top)
        return Figure(outlines, colours, distances[order], box)


class Figure(NamedTuple):
    """A solid in the picture: its parts from far to near, and the box round them."""

    outlines: list[NDArray[np.int32]]
    colours: list[Colour]
    distances: Floats
    box: Box

    def in_view(self, size: Size) -> bool:
        left, top, width, height = self.box
        return -width < left < size[0] and -height < top < size[1]

    def paint(self, image: Plane, colour: Colour | None = None) -> None:
        for outline, own_colour in zip(self.outlines, self.colours, strict=True):
            cv2.fillConvexPoly(image, cv2.convexHull(outline), colour or own_colour, cv2.LINE_AA, SUBPIXEL_BITS)
