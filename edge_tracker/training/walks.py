"""Follows blobs from picture to picture, with no idea of their shape."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

from edge_tracker.training.blobs import Blob

FRAGMENT_SHARE = 0.3
"""Beside a blob, one with less than this share of its area is a piece of it and not a companion."""
LONGEST_WALK = 50
"""Sightings. A longer walk is handed over in parts, which bounds memory."""


@dataclass(eq=False)
class Walk:
    id: int
    blobs: list[Blob] = field(default_factory=list)
    companion: int = 0
    """The area of the lesser of two blobs that met to form it, or into which it parted."""
    crowded: set[Blob] = field(default_factory=set)
    """Those of its blobs whose box met that of a companion or a larger blob."""

    @property
    def group(self) -> bool:
        # Two legs that come into view before their body are small beside the whole of it.
        return self.companion > FRAGMENT_SHARE * max(blob.area for blob in self.blobs)


class Walks:
    """Links each blob to the one before it for as long as the link is one to one."""

    def __init__(self) -> None:
        self._open: dict[Blob, Walk] = {}
        self._ids = itertools.count(1)

    def update(self, blobs: list[Blob]) -> list[Walk]:
        """Take the next picture's blobs, largest first, and return the walks that are over. No blobs end them all."""
        before, self._open = self._open, {}
        heirs, sources = _claims(list(before), blobs), _claims(blobs, list(before))
        for blob in blobs:
            last = sources[blob][0] if sources[blob] else None
            if last and heirs[last][:1] == [blob] and not (_companion(sources[blob]) or _companion(heirs[last])):
                walk = before[last]
                if len(walk.blobs) >= LONGEST_WALK:
                    walk = Walk(walk.id, companion=walk.companion)
            else:
                walk = Walk(next(self._ids), companion=_companion(sources[blob]))
            walk.blobs.append(blob)
            if any(other.area > FRAGMENT_SHARE * blob.area and other.overlap(blob) for other in set(blobs) - {blob}):
                walk.crowded.add(blob)
            self._open[blob] = walk
        for last, walk in before.items():
            walk.companion = max(walk.companion, _companion(heirs[last]))
        return [walk for walk in before.values() if walk not in self._open.values()]


def _claims(wanted: list[Blob], claimants: list[Blob]) -> dict[Blob, list[Blob]]:
    """For each wanted blob, the claimants that overlap it more than any other."""
    claims: dict[Blob, list[Blob]] = {blob: [] for blob in wanted}
    for claimant in claimants:
        if (best := max(wanted, key=claimant.overlap, default=None)) and best.overlap(claimant):
            claims[best].append(claimant)
    return claims


def _companion(parts: list[Blob]) -> int:
    """The area of the second part, if it stands beside the first. One above the other, they are one body."""
    if len(parts) < 2 or parts[1].area < FRAGMENT_SHARE * parts[0].area:
        return 0
    offset = parts[0].centre - parts[1].centre
    return parts[1].area if 2 * abs(offset.real) > abs(offset.imag) else 0
