"""What one answer of the network means for the layers: evidence for each, a better place for some, and new ones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from edge_tracker.frame import Frame
from edge_tracker.kernels.body import Body
from edge_tracker.tracking import existence
from edge_tracker.tracking.background.foreground import YOUTH_S, Foreground
from edge_tracker.tracking.boxes import (
    Bounds,
    area,
    blended,
    clipped,
    completed,
    grown,
    iou,
    length,
    nesting,
    shared_area,
)
from edge_tracker.tracking.detection import matching
from edge_tracker.tracking.detection.attention import Attention
from edge_tracker.tracking.detection.guesses import is_standing, under_detection, whole_body
from edge_tracker.tracking.detection.network import Detection, Network
from edge_tracker.tracking.detection.questions import YOUNG_S
from edge_tracker.tracking.detection.window import Window
from edge_tracker.tracking.existence import Verdict, ramp
from edge_tracker.tracking.layers import motion
from edge_tracker.tracking.layers.colours import SAME_LOOK, look_distance, overall
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.layer import Layer

JUDGED_LENGTHS = 22.0, 230.0
"""In the input: the people that the network can be trusted to see."""
BIRTH_LEAD, BIRTH_LEAD_IN_COMPANY, SPLIT_LEAD, PRESUMING_LEAD = 0.1, 0.5, 0.7, 0.4
"""How far above the logit of even odds a detection must be, for each use."""
HALF_SEEN_LOGIT, WELL_SEEN_LENGTH, SMALLEST_HALF_SEEN = -1.1, 85, 36
FIRST_NEWS, ENOUGH_STIRRING = 0.8, 1.5
"""What a first sight counts for, and the blocks that must stir for a later one to count in full."""
DETECTED_RANK = 1e12
"""Of unconfirmed layers, those that the network found have first claim to pixels, and then the older."""
SURE_LOGIT, ONE_MOVEMENT_S = 0.5, 0.3
NESTED = 0.7
IN_BACKGROUND, FADING = 0.5, 0.35
"""With less support than this, the background may hold the person."""
SLOW_PACE = 0.3
THRONG = 0.3
"""From above, where this much of a box stirs, the background has learned passers-by and nobody is in it."""
ANCHOR_GAIN, POOR_SILHOUETTE, LATELY_PLAIN_S = 0.85, (1.5, -0.5), (1.5, 4.0)
"""Foreground with the right shape places a layer better than the network does."""


class Recognition:
    """Asks about one window of one frame."""

    def __init__(
        self,
        network: Network,
        attention: Attention,
        fitter: Fitter,
        foreground: Foreground,
        window: Window,
        frame: Frame,
    ) -> None:
        self._network, self._attention, self._fitter, self._foreground = network, attention, fitter, foreground
        self._window, self._frame, self._picture = window, frame, (0, 0, frame.y.shape[1], len(frame.y))
        self._even = existence.even_logit(fitter.traits)
        self._answer = network.ask(window.cut(frame))
        self._matches: dict[Layer, Detection] = {}
        found = [one._replace(box=clipped(window.to_frame(one.box), window.box)) for one in self._answer.detections]
        self.found = matching.without_parts([one for one in found if length(one.box) >= fitter.traits.shortest])

    def apply(self, layers: list[Layer]) -> list[Layer]:
        """Return the new layers."""
        window, found, born = self._window, self.found, list[Layer]()
        near = {layer: clipped(layer.box, window.box) for layer in layers if shared_area(layer.box, window.box)}
        self._matches = matching.match(near, found)
        unclaimed = [one for one in found if one not in self._matches.values()]
        judged = [layer for layer, box in near.items() if self._shows(layer, box)]
        for layer in judged:
            first = self._matches.get(layer)
            if first and (second := self._second(near[layer], first, unclaimed)):
                unclaimed.remove(second)
                born.append(self._split(layer, first, second, layers))
            verdict = self._verdict(layer)
            if first:
                self._anchor(layer, first, layers)
            existence.hear(layer, verdict, self._fitter.traits)
        half_seen = []
        for one in unclaimed:
            if newcomer := self._start(one, layers + born):
                born.append(newcomer)
            elif (
                one.person > HALF_SEEN_LOGIT
                and length(one.box) > SMALLEST_HALF_SEEN
                and (length(one.box) * window.zoom < WELL_SEEN_LENGTH or self._is_cut(one.box))
            ):
                half_seen.append(one)
        self._attention.asked(window, judged + born, half_seen, found=bool(born))
        return born

    def whole_matches(self) -> Iterator[tuple[Layer, Detection]]:
        """The layers with a sure detection that no edge cuts."""
        inner = grown(self._window.box, -2)
        for layer, found in self._matches.items():
            if found.person > self._even + PRESUMING_LEAD and shared_area(found.box, inner) > 0.99 * area(found.box):
                yield layer, found

    def _shows(self, layer: Layer, within: Bounds) -> bool:
        zoom = self._window.zoom
        sized = JUDGED_LENGTHS[0] < length(layer.box) * zoom < JUDGED_LENGTHS[1] or zoom > 1.4
        return sized and area(within) > 0.85 * area(clipped(layer.box, self._picture))

    def _verdict(self, layer: Layer) -> Verdict:
        box, inquiry, seconds = clipped(layer.box, self._window.box), layer.inquiry, self._frame.seconds
        news, presumed = min(1.0, inquiry.stirred / ENOUGH_STIRRING), self._foreground.presumed(layer)
        lively = self._attention.spots.activity(box, seconds) if layer.id else self._attention.liveliness(box)
        if presumed and layer.belief.last_answer < SURE_LOGIT:  # one passing glint must not be counted many times
            news *= min(1.0, (seconds - inquiry.asked_at) / ONE_MOVEMENT_S)
        if found := self._matches.get(layer):
            return Verdict(True, found.person, found.other, length(box), news, presumed, lively, 0, iou(box, found.box))
        hosts = (
            host
            for host, one in self._matches.items()
            if one.person > 0 and shared_area(box, one.box) > NESTED * area(box)
        )
        part = max((_sameness(layer, host) for host in hosts), default=0.0)
        person, other = self._answer.highest(self._window.to_input(box))
        return Verdict(False, person, other, length(box), news, presumed, lively, part)

    def _anchor(self, layer: Layer, found: Detection, layers: list[Layer]) -> None:
        """Draw a layer towards its detection. Of someone half hidden, that has the place but not the size."""
        fit, fitter, presumed = layer.fit, self._fitter, self._foreground.presumed(layer)
        lately = ramp(self._frame.seconds - layer.belief.plain_at, *LATELY_PLAIN_S) if fit.support > 0.4 else 1
        poor = max(ramp(layer.belief.silhouette, *POOR_SILHOUETTE) * lately * fitter.traits.standing, presumed)
        if self._has_the_wrong_size(layer, found):
            poor = 1
        if self._is_unseen(layer, found, presumed=presumed > 0.3):
            self._presume(under_detection(completed(found.box, layer.box, self._window.box), fitter))
            existence.presume(layer)
            poor = 1
        if (gain := ANCHOR_GAIN * poor * ramp(found.person - self._even, -0.5, 0.9)) < 0.15:
            return
        size_gain = gain * max(ramp(fit.own / (fit.in_view + 1e-3), 0.6, 0.9), 0.3 + 0.7 * presumed)
        box = blended(layer.box, completed(found.box, layer.box, self._window.box), gain, size_gain)
        body = under_detection(box, fitter, layer.body.pose)
        fitter.move(layer, body, [other.body for other in layers])
        motion.adopt_build(layer, fitter.perspective)

    def _has_the_wrong_size(self, layer: Layer, found: Detection) -> bool:
        """A torso can have the silhouette of a small person, and someone beside a door that of a tall one."""
        box = clipped(layer.box, self._window.box)
        if layer.belief.whole or layer.fit.own < 0.9 * layer.fit.in_view or nesting(box, found.box) < 0.85:
            return False
        if (
            layer.id
            and self._frame.seconds - layer.belief.plain_at < LATELY_PLAIN_S[0]
            and found.person < 2 * SURE_LOGIT
        ):
            return False
        swollen = is_standing(found.box) and found.person > 0 and length(box) > 1.3 * length(found.box)
        young = self._frame.seconds - layer.born < YOUNG_S
        return young and (length(found.box) > 1.45 * length(box) or (swollen and self._fitter.traits.standing))

    def _is_unseen(self, layer: Layer, found: Detection, *, presumed: bool) -> bool:
        """Whether the network sees someone at rest whom the foreground has lost."""
        if layer.fit.support > IN_BACKGROUND or layer.pace > SLOW_PACE or self._in_a_throng(found.box):
            return False
        young = self._foreground.age < YOUTH_S
        if found.person > self._even + PRESUMING_LEAD and (presumed or (young and self._in_background(found))):
            return True
        # If an older background shows the same, it is a coat or a poster that they stood before.
        fading = layer.id and layer.fit.support < FADING and found.person > self._even - PRESUMING_LEAD
        return bool(fading) and not presumed and not self._in_background(found)

    def _second(self, box: Bounds, first: Detection, unclaimed: list[Detection]) -> Detection | None:
        sure = (one for one in unclaimed if min(one.person, first.person) > self._even + SPLIT_LEAD)
        return next((one for one in sure if matching.are_two(box, first.box, one.box)), None)

    def _split(self, layer: Layer, first: Detection, second: Detection, layers: list[Layer]) -> Layer:
        """Both have come the layer's way."""
        fitter, others = self._fitter, [other.body for other in layers if other is not layer]
        own, other = (
            under_detection(completed(one.box, layer.box, self._window.box), fitter) for one in (first, second)
        )
        other.rank = DETECTED_RANK - self._frame.seconds
        twin = fitter.start(other, others, self._frame.seconds)
        motion.accompany(twin, layer)
        existence.split(layer, twin)
        fitter.move(layer, own, others)
        motion.adopt_build(layer, fitter.perspective)
        self._first_sight(twin, second, 0)
        return twin

    def _start(self, found: Detection, layers: list[Layer]) -> Layer | None:
        fitter, box, seconds = self._fitter, found.box, self._frame.seconds
        in_company = any(nesting(box, layer.box) > 0.5 for layer in layers if layer.id)
        lead, lively = BIRTH_LEAD_IN_COMPANY if in_company else BIRTH_LEAD, self._attention.liveliness(box)
        even_in_background = existence.even_logit_in_place(lively, length(box))
        if found.person < max(min(self._even, even_in_background) + lead, found.other) or self._is_cut(box):
            return None
        if any(
            iou(box, clipped(layer.box, self._picture)) > 0.5 or matching.is_the_head_of(box, layer) for layer in layers
        ):
            return None
        body, others = under_detection(whole_body(box, self._picture), fitter), [layer.body for layer in layers]
        body.rank = DETECTED_RANK - seconds
        layer = fitter.start(body, others, seconds)
        unsupported = layer.fit.support < IN_BACKGROUND
        if layer.fit.in_view < 0.4 or (unsupported and found.person < even_in_background):
            return None
        if (unsupported or not in_company) and not self._attention.stirred(box):
            return None
        if unsupported and not self._in_a_throng(box) and self._in_background(found):
            self._presume(body)
            layer = fitter.start(body, others, seconds)
            existence.presume(layer)
        motion.distrust_place(layer)
        self._first_sight(layer, found, lively)
        return layer if layer.belief.log_odds > 0 else None

    def _first_sight(self, layer: Layer, found: Detection, lively: float) -> None:
        motion.adopt_build(layer, self._fitter.perspective)
        verdict = Verdict(
            True, found.person, found.other, length(found.box), FIRST_NEWS, layer.belief.in_background, lively
        )
        existence.hear(layer, verdict, self._fitter.traits)

    def _is_cut(self, box: Bounds) -> bool:
        """Whether the rest of it is in the picture but outside the window."""
        sides = zip(box, self._window.box, self._picture, strict=True)
        return any(abs(side - edge) < 2 < abs(edge - rim) for side, edge, rim in sides)

    def _in_a_throng(self, box: Bounds) -> bool:
        return not self._fitter.traits.standing and self._attention.spots.activity(box, self._frame.seconds) > THRONG

    def _in_background(self, found: Detection) -> bool:
        """Whether the network sees them in the learned background too."""
        return not self._foreground.age or any(
            iou(self._window.to_frame(one.box), found.box) > 0.5 and one.person > found.person - 1
            for one in self._behind
        )

    @cached_property
    def _behind(self) -> list[Detection]:
        background = self._foreground.background
        return self._network.detect(self._window.cut(background.picture(self._frame))) if background else []

    def _presume(self, body: Body) -> None:
        frame = self._frame
        self._foreground.presume(body, frame)
        self._fitter.picture.load(self._foreground.map, frame.y, frame.u, frame.v)


def _sameness(layer: Layer, host: Layer) -> float:
    """How surely an undetected layer within someone's box is only them again, and not someone behind them."""
    own, hosts = layer.identity.signature or layer.fit.look.signature(), host.fit.look.signature()
    distance = min(look_distance(own, hosts), look_distance(overall(own), overall(hosts)))
    young_twin = ramp(distance / SAME_LOOK, 0.8, 0.3) * ramp(layer.belief.weighed_at - layer.born, 8, 3)
    whole_before = ramp(layer.belief.weighed_at - layer.belief.plain_at, 8, 3)
    return max(max(layer.fit.own, young_twin) * (1 - 0.85 * whole_before), 0.01)
