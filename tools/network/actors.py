"""More varied people than the demo's, and things that must not pass for them."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from functools import cached_property

from edge_tracker.scenes import Person
from edge_tracker.scenes.people import HAIRS, SKINS, Outfit
from edge_tracker.scenes.solids import Actor, Colour, Part, shade


def any_colour(chance: random.Random, least: int = 20, most: int = 220) -> tuple[int, ...]:
    grey, vivid = chance.randint(least, most), chance.choice((6, 15, 30, 60))
    return tuple(min(255, max(0, grey + chance.randint(-vivid, vivid))) for _ in range(3))


def _swollen(part: Part, factor: float, colour: Colour | None = None) -> Part:
    return Part(colour or part.colour, [(*centre, radius * factor) for *centre, radius in part.balls])  # type: ignore[misc]


class Stranger(Person):
    """Of any build, in any clothes, mostly dull ones, and perhaps with a bag."""

    def parts(self, seconds: float) -> list[Part]:
        parts, chance = super().parts(seconds), random.Random(-self.look - 1)
        if self.postures:
            return parts
        colour, side, luggage = any_colour(chance, 15, 160), chance.choice((-1, 1)), chance.random()
        if luggage < 0.22:  # a rucksack
            corners = [(-0.2, across, up * self.height, 0.1) for across in (-0.07, 0.07) for up in (0.6, 0.74)]
        elif luggage < 0.4:
            corners = [(ahead, side * 0.31, up * self.height, 0.06) for ahead in (-0.14, 0.12) for up in (0.4, 0.5)]
        else:
            return parts
        return [*parts, Part(colour, corners)]

    def _trunk(self, lean: float) -> list[Part]:
        return [_swollen(part, self._bulk) for part in super()._trunk(lean)]

    def _head(self, lean: float, nod: float) -> list[Part]:
        chance = random.Random(self.look + 0.25)
        neck, face, hair = super()._head(lean, nod + chance.uniform(-0.1, 0.7))
        (x, y, z, radius), style = hair.balls[0], chance.random()
        hair = _swollen(hair, chance.uniform(1.05, 1.3))
        if style < 0.3:  # long hair
            hair = Part(hair.colour, [*hair.balls, (x - 0.05, y, z - chance.uniform(0.05, 0.14), radius)])
        elif style < 0.4:  # a hood
            return [
                face,
                _swollen(hair, 1.1, self._outfit.shirt),
                Part(self._outfit.shirt, [(x - 0.04, y, z - 0.06, 0.06)]),
            ]
        return [neck, _swollen(face, 1.1), hair]

    def _leg(self, side: int, thigh: float, shin: float) -> list[Part]:
        chance = random.Random(self.look + 0.5)
        upper, lower, shoe = super()._leg(side, thigh, shin)
        bare = self._outfit.skin if chance.random() < 0.15 else None
        shoe = _swollen(shoe, 1.2, any_colour(chance, 10, chance.choice((50, 50, 250))))
        return [_swollen(upper, self._bulk), _swollen(lower, 1.15, bare), shoe]

    def _arm(self, side: int, lean: float, upper_arm: float, forearm: float) -> list[Part]:
        pose = random.Random(self.look + side / 8)
        if pose.random() < 0.35:  # it holds a phone or a strap
            upper_arm, forearm = pose.uniform(-0.3, 0.5), pose.uniform(1, 2.5)
        upper, lower, hand = super()._arm(side, lean, upper_arm, forearm)
        bare = self._outfit.skin if self.look % 10 < 3 else None
        return [_swollen(upper, 1.1 * self._bulk), _swollen(lower, 1 if bare else 1.1 * self._bulk, bare), hand]

    @cached_property
    def _bulk(self) -> float:
        return random.Random(self.look + 0.75).uniform(1.0, 1.45)

    @cached_property
    def _outfit(self) -> Outfit:
        chance = random.Random(self.look)
        shirt = any_colour(chance, 10, chance.choice((70, 200, 255)))
        trousers, skin = any_colour(chance, 10, chance.choice((70, 190))), chance.choice(SKINS)
        dark = shade(chance.choice((*HAIRS, *HAIRS[:1] * 5)), chance.uniform(0.6, 1.8))
        (hair,) = chance.choices([dark, any_colour(chance, 20, 250), shade(skin, 0.85)], [16, 3, 1])
        return Outfit(shirt, [shirt] * 4, trousers, skin, hair)


@dataclass
class Shrub(Actor):
    """A heap of coloured blobs, so that being drawn is not enough to be a person."""

    look: int = 0

    def parts(self, seconds: float) -> list[Part]:
        chance, parts = random.Random(self.look), []
        colour, spread, size = any_colour(chance), chance.uniform(0.1, 0.5), chance.uniform(0.05, 0.2)
        for _ in range(chance.randint(1, round(1.5 / size))):
            start = chance.gauss(0, spread), chance.gauss(0, spread), chance.uniform(0.1, 1.5), size
            end = start[0] + chance.gauss(0, 2 * size), start[1], start[2] + chance.gauss(0, 2 * size), size / 2
            own = shade(colour, chance.uniform(0.5, 1.5)) if chance.random() < 0.7 else any_colour(chance)
            parts.append(Part(own, [start, end]))
        return parts


@dataclass
class Chair(Actor):
    """An office chair, whose back and arms have the outline of someone seated."""

    look: int = 0

    def parts(self, seconds: float) -> list[Part]:
        chance = random.Random(self.look)
        cloth, frame = any_colour(chance, 10, chance.choice((50, 50, 180))), any_colour(chance, 10, 90)
        half, low, top = chance.uniform(0.1, 0.18), chance.uniform(0.55, 0.8), chance.uniform(0.85, 1.25)
        spokes = [(0.3 * math.cos(n * math.tau / 5), 0.3 * math.sin(n * math.tau / 5), 0.05, 0.03) for n in range(5)]
        parts = [Part(frame, [(0, 0, 0.12, 0.03), spoke]) for spoke in spokes]
        parts += [
            Part(frame, [(0, 0, 0.1, 0.03), (0, 0, 0.45, 0.03)]),
            Part(frame, [(-0.25, 0, 0.45, 0.03), (-0.27, 0, low, 0.03)]),
            Part(cloth, [(ahead, left, 0.47, 0.07) for ahead in (-0.15, 0.17) for left in (-0.16, 0.16)]),
            Part(cloth, [(-0.25, left, up, 0.07) for left in (-half, half) for up in (low, top)]),
        ]
        for left in (-0.28, 0.28) if chance.random() < 0.6 else ():
            parts.append(Part(frame, [(-0.15, left, 0.68, 0.03), (0.12, left, 0.68, 0.03)]))
            parts.append(Part(frame, [(0, left, 0.68, 0.02), (0, 0.8 * left, 0.45, 0.02)]))
        return parts
