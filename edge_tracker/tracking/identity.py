"""Giving out ids, mending broken ones, and knowing people again. Colours stay in memory, and only for minutes."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from edge_tracker.tracking import existence
from edge_tracker.tracking.boxes import Bounds, area, shared_area
from edge_tracker.tracking.existence.weights import WALKING_PACE
from edge_tracker.tracking.layers.colours import SAME_LOOK, distinctness, look_distance, overall
from edge_tracker.tracking.layers.layer import Layer, Signature
from edge_tracker.tracking.track import Reason

HIDDEN_S = 4.0
"""Someone who vanishes inside the picture keeps their id for this long."""
REMEMBERED_S, MOST_REMEMBERED = 300.0, 32
CHANGED_LOOK = 0.8 * SAME_LOOK
RETURNING_LOOK, CLEAR_LEAD = SAME_LOOK, 2.5
"""A returning person is this near in colours, and so many times nearer than anyone else."""
WORST_MATCH, NOBODY_LOGIT = 1.6, -4.0
SAME_COURSE, PARTING_DISTANCE = 0.5, 0.7
CONFIRMED_RANK = 1e18


class Visitor(NamedTuple):
    id: int
    signature: Signature
    seen_at: float


class Identities:
    def __init__(self) -> None:
        self.hidden: dict[Layer, Reason] = {}
        """Tracks that are out of sight and may come out again, with why they will have ended if they do not."""
        self.ended: dict[int, Reason] = {}
        self._gone: deque[Visitor] = deque(maxlen=MOST_REMEMBERED)
        self._last_id = 0

    def retire(self, layer: Layer, picture: Bounds) -> None:
        """Its layer has ended. Unless it walked out of the picture, it may come back."""
        inside = shared_area(layer.box, picture) > 0.75 * area(layer.box)
        outward = layer.motion.vx * _beyond(layer.box[::2], picture[2]) + layer.motion.vy * _beyond(
            layer.box[1::2], picture[3]
        )
        if not inside and outward > WALKING_PACE * layer.body.height:
            self.end(layer, "left")
        elif not inside:
            self.hidden[layer] = "left"
        else:
            self.hidden[layer] = "vanished" if layer.belief.unseen or layer.fit.in_view < 0.5 else "rejected"

    def end(self, layer: Layer, reason: Reason) -> None:
        self.hidden.pop(layer, None)
        if layer.id:
            self.ended[layer.id] = reason
            if layer.identity.signature and reason != "rejected":
                self._gone.append(Visitor(layer.id, layer.identity.signature, layer.belief.seen_at))

    def forget(self, seconds: float) -> None:
        while self._gone and seconds - self._gone[0].seen_at > REMEMBERED_S:
            self._gone.popleft()
        for layer, reason in list(self.hidden.items()):
            if seconds - layer.belief.seen_at > HIDDEN_S:
                self.end(layer, reason)

    def forget_everyone(self) -> None:
        self._gone.clear()

    def assign(self, newcomers: dict[Layer, Signature], confirmed: list[Layer], layers: list[Layer]) -> list[Layer]:
        """Give each newcomer the id of the track that it continues or, if it is `confirmed`, a new one.

        Return the layers that have lost their ids.
        """
        pairs = [(_mismatch(old, new, newcomers[new]), old, new) for new in newcomers for old in self.hidden]
        pairs += [(1.0, old, new) for new in confirmed for old in layers if _left_behind(old, new, newcomers[new])]
        taken = []
        for mismatch, old, new in sorted(pairs, key=lambda pair: pair[0]):
            if mismatch < WORST_MATCH and old not in taken and not new.id:
                taken.append(old)
                self.hidden.pop(old, None)
                _name(new, old.id, old.identity.returning_of, newcomers[new])
                while new.motion.path and new.motion.path[0][0] <= old.belief.weighed_at:
                    new.motion.path.popleft()
        for new in confirmed:
            if not new.id:
                for old in [old for old in layers if _may_be_what_is_left(old, new)]:
                    existence.part(old)
                self._last_id += 1
                _name(new, self._last_id, self._recall(newcomers[new], layers), newcomers[new])
        return taken

    def note_meetings(self, layers: list[Layer]) -> None:
        for layer in layers:
            if layer.id and layer.fit.own < 0.7 * layer.fit.in_view:
                layer.identity.met.update(other.id for other in layers if shared_area(layer.box, other.box))

    def recognise(self, layer: Layer, signature: Signature, layers: list[Layer]) -> None:
        """Note the colours of a layer that stands clear. If they are those of one that it met, trade ids."""
        own = layer.identity
        mismatch = look_distance(own.signature or signature, signature)
        met = [other for other in [*layers, *self.hidden] if other is not layer and other.id and other.id in own.met]
        for other in met if mismatch > CHANGED_LOOK else ():
            near, theirs = layer.distance_from((other.body.x, other.body.y)) < 1.2, other.identity.signature
            if near and theirs and look_distance(theirs, signature) < 0.45 * mismatch and self._has_changed(other):
                layer.id, other.id, layer.identity, other.identity = other.id, layer.id, other.identity, own
                break
        layer.identity.met.clear()
        rate = 0.3 if mismatch < CHANGED_LOOK else 0.1  # a bag or a chair beside them must not become their look
        known = layer.identity.signature or signature
        layer.identity.signature = [old + rate * (new - old) for old, new in zip(known, signature, strict=True)]

    def _has_changed(self, layer: Layer) -> bool:
        """Whether it may be on someone else. One that still looks like itself keeps its id."""
        known = layer.identity.signature
        return not known or layer in self.hidden or look_distance(known, layer.fit.look.signature()) > SAME_LOOK / 2

    def _recall(self, signature: Signature, layers: list[Layer]) -> int | None:
        """Only if their clothes single them out, from plain ones and from everyone else's."""
        if not self._gone:
            return None
        best = min(self._gone, key=lambda gone: look_distance(gone.signature, signature))
        others = [gone.signature for gone in self._gone if gone is not best]
        others += [layer.identity.signature for layer in layers if layer.identity.signature]
        rivals = [look_distance(other, signature) / CLEAR_LEAD for other in others]
        if look_distance(best.signature, signature) > min(RETURNING_LOOK, distinctness(signature), *rivals):
            return None
        self._gone.remove(best)
        return best.id


def _beyond(span: tuple[float, float], limit: float) -> int:
    """1 if it reaches past the limit, and -1 if it starts below 0."""
    return (span[1] > limit) - (span[0] < 0)


def _name(layer: Layer, track_id: int, returning_of: int | None, signature: Signature) -> None:
    layer.id, layer.body.rank = track_id, CONFIRMED_RANK
    layer.identity.returning_of, layer.identity.signature = returning_of, signature
    existence.inherit(layer, existence.CONFIRMS)


def _mismatch(old: Layer, new: Layer, signature: Signature) -> float:
    """How unlike they are in place, size, colours and course. The hidden one may have kept going, or stopped."""
    gap, (x, y) = max(0.0, new.born - old.belief.weighed_at), new.motion.origin
    kept_going = x - old.motion.vx * gap, y - old.motion.vy * gap
    distance = min(old.distance_from(kept_going) / max(1, 0.7 * old.pace), old.distance_from((x, y)) + 0.1)
    resized = abs(math.log(new.body.height / old.body.height))
    unlike = look_distance(old.identity.signature or signature, signature) / SAME_LOOK
    unseen = max(gap, new.born - old.belief.seen_at)
    return distance / (0.5 + 0.5 * unseen) + resized + min(unlike, 0.8 + gap) - SAME_COURSE * _same_course(old, new)


def _same_course(old: Layer, new: Layer) -> float:
    """From 0 to 1: how nearly both go at the same speed the same way."""
    if min(old.pace, new.pace) < WALKING_PACE:
        return 0.0
    was, now = (complex(layer.motion.vx, layer.motion.vy) for layer in (old, new))
    return max(0.0, 1 - abs(now - was) / abs(was))


def _may_be_what_is_left(old: Layer, new: Layer) -> bool:
    """A sleeper whom the network has long missed is not doubted for having a visitor."""
    belief = old.belief
    shapeless = old.id > 0 and old.pace < 0.5 and belief.silhouette < 1 and old.fit.own > 0.7
    lately_seen = belief.misses <= existence.FEW_MISSES or new.born - belief.detected_at < HIDDEN_S
    return shapeless and lately_seen and _parted(old, new) < PARTING_DISTANCE


def _parted(old: Layer, new: Layer) -> float:
    """How near to the track's recent way the newcomer began, in body heights."""
    places = [((box[0] + box[2]) / 2, (box[1] + box[3]) / 2) for _, box in old.motion.path] or [
        (old.body.x, old.body.y)
    ]
    return min(math.dist(place, new.motion.origin) for place in places) / max(old.body.height, new.body.height)


def _left_behind(old: Layer, new: Layer, signature: Signature) -> bool:
    """Whether a track slid onto a bag, a patch of light or a part of its person, who is now `new`."""
    belief, known = old.belief, old.identity.signature
    if not known or belief.detected_at >= max(new.born, new.belief.detected_at) or old.fit.own < 0.5 * old.fit.in_view:
        return False
    # Someone who bends down looks stuck too, but a much smaller newcomer beside them is further off.
    taller, apart = old.body.height / new.body.height, _parted(old, new)
    if existence.just_lost(old) and belief.last_answer < NOBODY_LOGIT and apart < PARTING_DISTANCE and taller < 2:
        return True
    if belief.silhouette > 0.5:
        return False
    if belief.misses and shared_area(old.box, new.box) > 0.75 * area(old.box):
        return look_distance(overall(known), overall(signature)) < SAME_LOOK
    unlike = look_distance(known, signature)
    changed = unlike < min(1.3 * SAME_LOOK, 0.8 * look_distance(known, old.fit.look.signature()))
    if (
        belief.silhouette < 0
        and old.fit.own > 0.8 * old.fit.in_view
        and unlike < SAME_LOOK / 2
        and apart < 0.4
        and 1.15 < taller < 1.8
    ):
        return True
    return changed and apart < 1 and (belief.silhouette < -1.5 or old.pace < 0.35) and taller < 1.35
