"""Collects the silhouettes of lone walkers from a video."""

from __future__ import annotations

import heapq
import itertools
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.tracking.foreground import Foreground
from edge_tracker.training import screening
from edge_tracker.training.poses import STEP_SECONDS
from edge_tracker.training.silhouettes import MOST_SILHOUETTES, Silhouette
from edge_tracker.training.walks import Blob, Walk, Walks, find_blobs

FEWEST_SILHOUETTES = 12
FEWEST_PER_POSE = 4
FEWEST_WALKS = 2
MOST_FOREGROUND = 0.5
"""With more of the picture changed, the camera or the light has moved and no blob can be trusted."""
LEAST_USABLE = 0.5
"""Share of the pictures. A video with fewer usable ones is refused."""
ADVICE = {
    "moved": "the camera moves: fix it in place and record again",
    "dark": "the picture is too dark: add light and record again",
    "covered": "the lens is covered: clear it and record again",
}


@dataclass(frozen=True)
class Harvest:
    silhouettes: list[Silhouette]
    rejected: Counter[str] = field(default_factory=Counter)
    """How many blobs were turned down, by reason."""

    @classmethod
    def joined(cls, parts: Sequence[Harvest]) -> Harvest:
        """Walks are numbered afresh, so that those of different parts stay apart."""
        numbers: dict[tuple[int, int], int] = {}
        silhouettes = [
            one if one.walk is None else replace(one, walk=numbers.setdefault((index, one.walk), len(numbers) + 1))
            for index, part in enumerate(parts)
            for one in part.silhouettes
        ]
        return cls(silhouettes, sum((part.rejected for part in parts), Counter()))

    @property
    def walks(self) -> int:
        return len({one.walk for one in self.silhouettes} - {None})

    def require_enough(self, poses: int) -> None:
        count, needed = len(self.silhouettes), max(FEWEST_SILHOUETTES, FEWEST_PER_POSE * poses)
        if count < needed or self.walks + sum(one.walk is None for one in self.silhouettes) < FEWEST_WALKS:
            rejected = ", ".join(f"{number} {why}" for why, number in self.rejected.most_common(3)) or "none"
            raise InputError(
                f"found {count} usable silhouettes of {self.walks} walks (rejected: {rejected}), and {poses} poses need"
                f" {needed} of {FEWEST_WALKS} walks: add images, or record for longer with a fixed camera, while people"
                " cross one at a time and wholly in view"
            )


def harvest(frames: Iterable[Frame], name: str, seed: int = 0) -> Harvest:
    """`name` stands for the video in errors."""
    foreground, walks, pool = Foreground(), Walks(), _Pool(seed)
    views: Counter[str] = Counter()
    due = -np.inf
    for frame in frames:
        if frame.seconds < due:
            continue
        due = frame.seconds + 0.9 * STEP_SECONDS
        chances = foreground.update(frame)
        view = "moved" if foreground.view == "ok" and chances.mean() > 255 * MOST_FOREGROUND else foreground.view
        views[view] += 1
        pool.add(walks.update(find_blobs(chances, frame) if view == "ok" else []))
    pool.add(walks.update([]))
    if views.pop("ok", 0) < views.total() * LEAST_USABLE / (1 - LEAST_USABLE):
        raise InputError(f"{name}: {ADVICE.get(views.most_common()[0][0], ADVICE['moved'])}")
    return pool.harvest()


class _Pool:
    """A random sample of the good walks, of bounded size."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._walks: list[tuple[float, int, list[Blob]]] = []
        self._size = 0
        self._rejected: Counter[str] = Counter()

    def add(self, walks: list[Walk]) -> None:
        for walk in walks:
            faults = screening.walk_faults(walk)
            self._rejected.update(filter(None, faults))
            if good := [blob for blob, fault in zip(walk.blobs, faults, strict=True) if not fault]:
                heapq.heappush(self._walks, (self._random.random(), walk.id, good))
                self._size += len(good)
            while self._size > MOST_SILHOUETTES:
                self._size -= len(heapq.heappop(self._walks)[2])

    def harvest(self) -> Harvest:
        found = sorted(
            ((walk, blob) for _, walk, blobs in self._walks for blob in blobs),
            key=lambda pair: (pair[0], pair[1].seconds),
        )
        silhouettes = [Silhouette.cut(blob.mask, walk, blob.seconds, blob.picture) for walk, blob in found]
        faults = screening.outlier_faults([blob for _, blob in found], silhouettes)
        kept = list(itertools.compress(silhouettes, (not fault for fault in faults)))
        return Harvest(kept, self._rejected + Counter(filter(None, faults)))
