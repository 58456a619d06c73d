"""What moves or stands in a scene besides people."""

from __future__ import annotations

import math
from dataclasses import dataclass

from edge_tracker.scenes.people import SHIRTS
from edge_tracker.scenes.solids import Actor, Colour, Part, grounded, shade

GLASS = (52, 42, 36)


@dataclass
class Prop(Actor):
    """A block: a bag, a desk, a pillar, a bridge. `Route(place).wait(seconds)` keeps it still."""

    size: tuple[float, float, float] = (0.5, 0.5, 0.5)
    """Along its heading, across it, and upwards."""
    colour: Colour = (70, 104, 148)
    raised: float = 0.0

    def parts(self, seconds: float) -> list[Part]:
        x, y, low, high = self.size[0] / 2, self.size[1] / 2, self.raised, self.raised + self.size[2]
        corners = [(x, y), (x, -y), (-x, -y), (-x, y)]
        sides = [
            Part(
                shade(self.colour, light),
                [(*corner, z, 0) for corner in (corners[side - 1], corners[side]) for z in (low, high)],
            )
            for side, light in enumerate((0.9, 0.72, 0.9, 0.72))
        ]
        return [*sides, Part(shade(self.colour, 1.12), [(*corner, high, 0) for corner in corners])]


@dataclass
class Pet(Actor):
    height: float = 0.45
    """To the top of its head."""
    colour: Colour = (44, 72, 112)

    def parts(self, seconds: float) -> list[Part]:
        travelled, speed = self.route.pace(seconds)
        swing = 0.2 * min(1.0, speed) * math.sin(4 * travelled / self.height)
        parts = [
            Part(self.colour, [(-0.36, 0, 0.54, 0.16), (0.3, 0, 0.54, 0.18)]),
            Part(shade(self.colour, 1.2), [(0.42, 0, 0.7, 0.12), (0.56, 0, 0.86, 0.14), (0.76, 0, 0.8, 0.06)]),
            Part(shade(self.colour, 0.7), [(-0.48, 0, 0.62, 0.04), (-0.76, swing, 0.84, 0.03)]),
        ]
        for x, side in ((0.3, 1), (0.3, -1), (-0.38, 1), (-0.38, -1)):
            paw = (x + math.copysign(1, x * side) * swing, side * 0.1, 0.045, 0.045)
            parts.append(Part(shade(self.colour, 0.8), [(x, side * 0.1, 0.46, 0.075), paw]))
        return grounded(parts, self.height)


@dataclass
class Vehicle(Actor):
    """A car, meant to be seen from well above."""

    look: int = 0
    length: float = 4.4
    width: float = 1.8

    def parts(self, seconds: float) -> list[Part]:
        paint = SHIRTS[self.look % len(SHIRTS)]
        return [
            self._slab(paint, back=-0.5, front=0.5, wide=1.0, heights=(0.4, 0.6), rounding=0.4),
            self._slab(GLASS, back=-0.36, front=0.24, wide=0.84, heights=(1.1,), rounding=0.25),
            self._slab(shade(paint, 1.15), back=-0.24, front=0.08, wide=0.76, heights=(1.35,), rounding=0.15),
        ]

    def _slab(
        self, colour: Colour, *, back: float, front: float, wide: float, heights: tuple[float, ...], rounding: float
    ) -> Part:
        ends, half = (back * self.length + rounding, front * self.length - rounding), wide * self.width / 2 - rounding
        return Part(colour, [(x, y, z, rounding) for x in ends for y in (half, -half) for z in heights])
