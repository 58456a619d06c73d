"""Jointed people. Lengths are in body heights, and angles in radians forwards from hanging straight down."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from edge_tracker.scenes.solids import Actor, Ball, Colour, Part, grounded, shade

Posture = Literal["stand", "sit", "bend", "lie"]

# The lean of the back, then the angles of thigh, shin, upper arm and forearm.
JOINTS: dict[Posture, tuple[float, ...]] = {
    "stand": (0.02, 0.0, 0.0, 0.0, 0.2),
    "sit": (-0.05, 1.5, 0.0, 0.2, 1.3),
    "bend": (1.15, 0.3, -0.1, 0.1, 0.3),
    "lie": (-1.55, 1.6, 1.5, 1.55, 1.65),
}
CHANGE_SECONDS = 1.2
THIGH, SHIN, UPPER_ARM, FOREARM = 0.245, 0.245, 0.175, 0.16
STRIDE = 0.82
# Up the back from the hips: how far, the half width between ball centres, and the radius.
TRUNK = ((0.04, 0.036, 0.060), (0.10, 0.030, 0.058), (0.16, 0.034, 0.062), (0.21, 0.042, 0.064), (0.25, 0.062, 0.050))

SHIRTS = (
    (52, 58, 186),
    (168, 104, 44),
    (74, 138, 58),
    (48, 178, 226),
    (132, 62, 112),
    (226, 224, 218),
    (54, 50, 48),
    (150, 146, 36),
    (44, 112, 222),
    (150, 128, 214),
)
TROUSERS = ((98, 64, 42), (44, 42, 42), (66, 88, 108), (128, 92, 62), (62, 70, 58), (84, 78, 78), (58, 44, 84))
SKINS = ((150, 180, 226), (104, 142, 192), (62, 88, 132), (130, 166, 212))
HAIRS = ((26, 28, 34), (34, 54, 86), (70, 126, 168), (30, 38, 54), (118, 118, 122))
SHOES = (34, 34, 38)


class Outfit(NamedTuple):
    shirt: Colour
    stripes: list[Colour]
    trousers: Colour
    skin: Colour
    hair: Colour


@dataclass
class Person(Actor):
    look: int = 0
    """Chooses the clothes. Equal looks are the same person; the first ten have shirts of different colours."""
    height: float = 1.75
    postures: Sequence[tuple[float, Posture]] = ()
    """When each change of posture begins, in order. Before the first, the person stands."""

    def parts(self, seconds: float) -> list[Part]:
        lean, thigh, shin, upper_arm, forearm = self._joints(seconds)
        travelled, speed = self.route.pace(seconds)
        vigour = min(1.7, math.sqrt(speed / 1.3))
        phase = math.tau * travelled / (STRIDE * self.height) + self.look
        fidget = math.sin(0.9 * seconds + self.look) * math.sin(0.37 * seconds)
        lean += 0.04 * vigour**2 + 0.025 * fidget

        parts = self._trunk(lean) + self._head(lean, nod=0.08 * fidget)
        for side in (1, -1):
            swing = side * vigour * math.sin(phase)
            knee = vigour * (0.1 + 0.75 * max(0.0, side * math.cos(phase + 0.5)) ** 2)
            parts += self._leg(side, thigh + 0.08 * vigour + 0.31 * swing, shin + 0.08 * vigour + 0.31 * swing - knee)
            elbow = 0.3 * vigour**2 + 0.12 * side * fidget
            parts += self._arm(side, lean, upper_arm - 0.33 * swing, forearm - 0.42 * swing + elbow)
        return grounded(parts, self.height)

    def _joints(self, seconds: float) -> list[float]:
        joints = np.array(JOINTS["stand"])
        for start, posture in self.postures:
            joints += (JOINTS[posture] - joints) * min(1.0, max(0.0, (seconds - start) / CHANGE_SECONDS))
        return [float(angle) for angle in joints]

    def _trunk(self, lean: float) -> list[Part]:
        ribs = [[_up_the_back(lean, up, side * half, radius) for side in (1, -1)] for up, half, radius in TRUNK]
        hips = Part(self._outfit.trousers, [(0, side * 0.04, 0, 0.06) for side in (1, -1)])
        return [hips, *(Part(colour, ribs[n] + ribs[n + 1]) for n, colour in enumerate(self._outfit.stripes))]

    def _head(self, lean: float, nod: float) -> list[Part]:
        neck = _up_the_back(lean, 0.325, 0, 0.028)
        tilt = math.pi - lean - nod
        return [
            Part(shade(self._outfit.skin, 0.85), [_up_the_back(lean, 0.29, 0, 0.032), neck]),
            Part(self._outfit.skin, [_reach(neck, tilt - 0.4, 0.05, 0.038), _reach(neck, tilt - 0.2, 0.085, 0.046)]),
            Part(self._outfit.hair, [_reach(neck, tilt + 0.12, 0.085, 0.046), _reach(neck, tilt, 0.105, 0.044)]),
        ]

    def _leg(self, side: int, thigh: float, shin: float) -> list[Part]:
        hip = (0, side * 0.05, 0, 0.05)
        knee = _reach(hip, thigh, THIGH, 0.035)
        ankle = _reach(knee, shin, SHIN, 0.024)
        cloth = shade(self._outfit.trousers, 1 + 0.12 * side)
        shoe = [_reach(ankle, shin - 0.5, 0.018, 0.022), _reach(ankle, shin + 1.35, 0.085, 0.018)]
        return [Part(cloth, [hip, knee]), Part(shade(cloth, 0.88), [knee, ankle]), Part(SHOES, shoe)]

    def _arm(self, side: int, lean: float, upper_arm: float, forearm: float) -> list[Part]:
        shoulder = _up_the_back(lean, 0.262, side * 0.1, 0.032)
        elbow = _reach(shoulder, upper_arm, UPPER_ARM, 0.026, outwards=side * 0.018)
        wrist = _reach(elbow, forearm, FOREARM - 0.02, 0.02)
        sleeve = shade(self._outfit.shirt, 0.86 + 0.08 * side)
        hand = Part(self._outfit.skin, [wrist, _reach(wrist, forearm, 0.055, 0.018)])
        return [Part(sleeve, [shoulder, elbow]), Part(shade(sleeve, 0.92), [elbow, wrist]), hand]

    @cached_property
    def _outfit(self) -> Outfit:
        chance = random.Random(self.look)
        shirt = SHIRTS[self.look % len(SHIRTS)]
        stripes = [shade(shirt, chance.uniform(0.68, 1.15)) for _ in TRUNK[2:]]
        trousers = TROUSERS[self.look % len(TROUSERS)]
        return Outfit(shirt, [*stripes, shirt], trousers, chance.choice(SKINS), chance.choice(HAIRS))


def _up_the_back(lean: float, length: float, left: float, radius: float) -> Ball:
    return length * math.sin(lean), left, length * math.cos(lean), radius


def _reach(joint: Ball, angle: float, length: float, radius: float, outwards: float = 0.0) -> Ball:
    return joint[0] + length * math.sin(angle), joint[1] + outwards, joint[2] - length * math.cos(angle), radius
