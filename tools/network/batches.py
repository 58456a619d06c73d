"""Which pictures the network is shown, and how often."""

from __future__ import annotations

import random
from collections import deque

import numpy as np
import torch
from tqdm import tqdm

from edge_tracker.errors import InputError
from edge_tracker.tracking.detection.network import PERSON
from tools.network.drawn import draw_pictures
from tools.network.pictures import Labelled
from tools.network.samples import make_sample

SHAPES = (96, 48), (128, 32), (128, 32), (160, 20), (192, 16)
"""The side and the number of crops, in turn."""
DRAWN_SHARE, HARD_SHARE, NOBODY_SHARE = 0.27, 0.1, 0.11
"""The rest are photographs of people. A hard picture has nobody in it, and has lately fooled the network."""
FOOLED, MOST_HARD = -0.8, 1500
ABOVE_REPEATS = 8
"""Photographs from above are scarce."""


class Batches:
    def __init__(self, photographs: list[Labelled], drawings: int) -> None:
        people = [picture for picture in photographs if picture.has_people]
        self._nobody = [picture for picture in photographs if not picture.has_people]
        self._blank = [picture for picture in self._nobody if not len(picture.boxes)]
        if not people or not self._blank:
            raise InputError("some pictures must show people, and some no person, animal or vehicle")
        above = [picture for picture in people if picture.from_above] * ABOVE_REPEATS
        self._people = people + above[: len(people) // 10] + [one for one in people if one.has_a_whole_person]
        self._drawn = list(tqdm(draw_pictures(drawings, self._blank), "Drawing", drawings, mininterval=5))
        self._hard = deque(self._nobody, MOST_HARD)
        self._last: list[Labelled] = []

    def make(self, step: int) -> list[torch.Tensor]:
        """The fields of `Sample`, stacked."""
        chance, (side, count) = random.Random(step), SHAPES[step % len(SHAPES)]
        shares = [DRAWN_SHARE * bool(self._drawn), HARD_SHARE, NOBODY_SHARE]
        pools = chance.choices(
            [self._drawn, self._hard, self._nobody, self._people], [*shares, 1 - sum(shares)], k=count
        )
        self._last = [pool[chance.randrange(len(pool))] for pool in pools]
        samples = [make_sample(source, chance.choice(self._blank), side, chance) for source in self._last]
        return [torch.from_numpy(np.stack(field)) for field in zip(*samples, strict=True)]

    def note_mistakes(self, output: torch.Tensor) -> None:
        highest = output[:, PERSON].amax((1, 2)).tolist()
        fooling = (source for source, logit in zip(self._last, highest, strict=True) if logit > FOOLED)
        self._hard.extend(source for source in fooling if not source.has_people)
