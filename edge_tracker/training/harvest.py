"""Collects the silhouettes of lone walkers from a video."""

from __future__ import annotations

import heapq
import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import cv2

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.tracking.background.foreground import Foreground
from edge_tracker.tracking.detection.network import Network
from edge_tracker.training import screening
from edge_tracker.training.blobs import Blob, find_blobs
from edge_tracker.training.drift import Drift
from edge_tracker.training.poses import STEP_SECONDS
from edge_tracker.training.silhouettes import MOST_SILHOUETTES, Silhouette
from edge_tracker.training.subject import Recogniser
from edge_tracker.training.walks import Walk, Walks

FEWEST_SILHOUETTES = 12
FEWEST_PER_POSE = 4
FEWEST_WALKS = 2
MOST_FOREGROUND = 0.5
"""With more of the picture changed, the camera or the light has moved and no blob can be trusted."""
NOTABLE_SHARE = 0.05
MORE = "add images, or record for longer while people cross one at a time and wholly in view"
ADVICE = {
    "moved": "the camera moves, or most of its view does: fix it in place, facing a still scene, and record again",
    "dark": "the picture is too dark: add light and record again",
    "covered": "the lens is covered: clear it and record again",
}


@dataclass(frozen=True)
class Harvest:
    silhouettes: list[Silhouette]
    rejected: Counter[str] = field(default_factory=Counter)
    """How many blobs were turned down, by reason."""
    hindrance: str = ""
    """What spoiled part of a video, and what to do about it."""

    @classmethod
    def joined(cls, parts: Sequence[Harvest]) -> Harvest:
        """Walks are numbered afresh, so that those of different parts stay apart."""
        numbers: dict[tuple[int, int], int] = {}
        silhouettes = [
            one if one.walk is None else replace(one, walk=numbers.setdefault((index, one.walk), len(numbers) + 1))
            for index, part in enumerate(parts)
            for one in part.silhouettes
        ]
        rejected = sum((part.rejected for part in parts), Counter[str]())
        return cls(silhouettes, rejected, max(part.hindrance for part in parts))

    @property
    def walks(self) -> int:
        return len({one.walk for one in self.silhouettes} - {None})

    def require_enough(self, poses: int) -> None:
        count, needed = len(self.silhouettes), max(FEWEST_SILHOUETTES, FEWEST_PER_POSE * poses)
        if count < needed or self.walks + sum(one.walk is None for one in self.silhouettes) < FEWEST_WALKS:
            rejected = ", ".join(f"{number} {why}" for why, number in self.rejected.most_common(3)) or "none"
            raise InputError(
                f"found {count} usable silhouettes, and {poses} poses need {needed} from {FEWEST_WALKS} walks or more"
                f" (walks: {self.walks}; rejected: {rejected}); {self.hindrance or MORE}"
            )


def harvest(frames: Iterable[Frame], name: str, seed: int = 0, *, may_be_people: bool = True) -> Harvest:
    """A video that is unusable for most of its length is refused, under `name`."""
    foreground, drift, walks, pool = Foreground(), Drift(), Walks(), _Pool(seed)
    views: Counter[str] = Counter()
    due, recogniser = -math.inf, Recogniser(Network()) if may_be_people else None
    for frame in frames:
        if frame.seconds < due:
            continue
        due = max(due + STEP_SECONDS, frame.seconds + 0.6 * STEP_SECONDS)
        frame = frame.at_working_size()
        chances = foreground.update(frame)
        moved = drift.moving(frame) or cv2.mean(chances)[0] > 255 * MOST_FOREGROUND
        view = "moved" if moved and foreground.view == "ok" else foreground.view
        views[view] += 1
        blobs = find_blobs(chances, frame) if view == "ok" else []
        pool.add(walks.update(recogniser.mark(blobs, frame) if recogniser else blobs))
    pool.add(walks.update([]))
    usable = views.pop("ok", 0)
    hindrance = f"{name}: {ADVICE.get(views.most_common()[0][0], ADVICE['moved'])}" if views else ""
    if views.total() > usable:
        raise InputError(hindrance)
    return replace(pool.harvest(), hindrance=hindrance if views.total() > NOTABLE_SHARE * usable else "")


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
