"""Giving out ids, and knowing people again by their colours. Those stay in memory, and only for minutes."""

from __future__ import annotations

import math
from collections import deque

from edge_tracker.tracking.layer import CONFIRMED_RANK, Layer

HIDDEN_S = 4.0
"""Someone who vanishes inside the picture keeps their id for this long."""
REMEMBERED_S, MOST_REMEMBERED = 300.0, 32
SAME_LOOK = 22.0
"""One person's signatures are seldom further apart."""
CHANGED_LOOK = 0.8 * SAME_LOOK


def look_distance(a: list[float], b: list[float]) -> float:
    """Between two signatures, in grey levels. Colour counts double, since shade changes it less."""
    distance = weight = 1e-6
    for band in range(0, len(a), 4):
        trust = min(a[band + 3], b[band + 3])
        luma, u, v = (abs(a[band + channel] - b[band + channel]) for channel in range(3))
        distance += trust * (luma / 2 + u + v)
        weight += trust
    return distance / weight


class Register:
    """Who has been given an id, and is not in view."""

    def __init__(self) -> None:
        self.hidden: list[Layer] = []
        """Tracks that vanished inside the picture, and may come out again."""
        self._gone: deque[tuple[int, list[float], float]] = deque(maxlen=MOST_REMEMBERED)
        self._last_id = 0

    def retire(self, layer: Layer, *, may_return: bool) -> None:
        if may_return:
            self.hidden.append(layer)
        elif layer.signature:
            self._gone.append((layer.id, layer.signature, layer.seen_at))

    def forget(self, seconds: float) -> None:
        while self._gone and seconds - self._gone[0][2] > REMEMBERED_S:
            self._gone.popleft()
        for layer in [layer for layer in self.hidden if seconds - layer.seen_at > HIDDEN_S]:
            self.hidden.remove(layer)
            self.retire(layer, may_return=False)

    def clear(self) -> None:
        self.hidden.clear()
        self._gone.clear()

    def continued_by(self, layer: Layer, signature: list[float]) -> Layer | None:
        """The hidden track that an unconfirmed layer most likely is."""
        if not self.hidden:
            return None
        miss, old = min(((_miss(old, layer, signature), old) for old in self.hidden), key=lambda pair: pair[0])
        return old if miss < 1.6 else None

    def recognise(self, layer: Layer, signature: list[float], layers: list[Layer]) -> None:
        """Note the colours of a layer that stands clear. If they are those of one that it met, trade ids."""
        known = layer.signature or signature
        mismatch = look_distance(known, signature)
        met = [other for other in layers + self.hidden if other is not layer and other.id in layer.met]
        for other in met if mismatch > CHANGED_LOOK else ():
            near = layer.distance_from((other.body.x, other.body.y)) < 1.2
            if near and other.signature and look_distance(other.signature, signature) < 0.45 * mismatch:
                layer.id, other.id, other.signature, known = other.id, layer.id, known, other.signature
                layer.returning_of, other.returning_of = other.returning_of, layer.returning_of
                break
        layer.met.clear()
        rate = 0.3 if mismatch < CHANGED_LOOK else 0.1  # a bag or a chair beside them must not become their look
        layer.signature = [old + rate * (new - old) for old, new in zip(known, signature, strict=True)]

    def confirm(self, layer: Layer, old: Layer | None, signature: list[float]) -> None:
        """Make `layer` a track: the continuation of `old`, or a new one."""
        layer.body.rank, layer.signature = CONFIRMED_RANK, signature
        if old:
            if old in self.hidden:
                self.hidden.remove(old)
            layer.id, layer.returning_of, layer.merit = old.id, old.returning_of, max(old.merit, 0) / 2
            while layer.path and layer.path[0][0] <= old.weighed_at:
                layer.path.popleft()
        else:
            self._last_id += 1
            layer.id, layer.returning_of = self._last_id, self._recall(layer.signature)

    def _recall(self, signature: list[float]) -> int | None:
        best = min(self._gone, key=lambda gone: look_distance(gone[1], signature), default=None)
        if best is None or look_distance(best[1], signature) > SAME_LOOK:
            return None
        self._gone.remove(best)
        return best[0]


def _miss(old: Layer, layer: Layer, signature: list[float]) -> float:
    """How unlike they are in place, size and colours. The hidden one may have kept going, or stopped."""
    gap = max(0.0, layer.born - old.weighed_at)
    x, y = layer.origin
    kept_going = x - old.vx * gap, y - old.vy * gap
    distance = min(old.distance_from(kept_going) / max(1, 0.7 * old.pace), old.distance_from(layer.origin) + 0.1)
    resized = abs(math.log(layer.body.height / old.body.height))
    unlike = look_distance(old.signature or signature, signature) / SAME_LOOK
    return distance / (0.5 + 0.5 * gap) + resized + unlike


def left_behind(layer: Layer, signature: list[float], layers: list[Layer]) -> Layer | None:
    """The track that stuck on a bag or a chair when its person, who is now `layer`, walked on."""
    for old in layers:
        stuck = old.pace < 0.35 and old.score < 0.5 and old.distance_from(layer.origin) < 1
        # Someone who bends down looks stuck too, but a much smaller newcomer beside them is further off.
        if old.signature and stuck and old.body.height < 1.35 * layer.body.height:
            theirs, own = (look_distance(old.signature, now) for now in (signature, old.look.signature()))
            just_changed = old.score < -1 and layer.born - old.plain_at < 1
            if theirs < (2 * SAME_LOOK if just_changed else min(SAME_LOOK, 0.8 * own)):
                return old
    return None
