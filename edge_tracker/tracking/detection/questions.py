"""When the network should be asked about a layer, and at what scale."""

from __future__ import annotations

from typing import NamedTuple

from edge_tracker.tracking import existence
from edge_tracker.tracking.boxes import Bounds, grown, hull, length, nesting, shared_area
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.traits import Traits

LENGTH, LENGTH_IN_A_CROWD, CLOSE_LENGTH = 72.0, 80.0, 112.0
"""Of a person in the network's input. It is surer of a large figure, and costs more."""
LENGTHS, MOST_ZOOM, MARGIN = (44.0, 140.0), 2.0, 0.22
OTHER_VIEWS = 1.0, 1.45, 0.75
"""The scales at which it tries again after a miss."""
NEW_S, DOUBTFUL_S, FROM_ABOVE_S, CHANGING_S, FIDGETING_S, CLEAR_S = 0.18, 0.3, 0.35, 0.4, 1.5, 10.0
"""Between two questions about a layer."""
WHOLE_SILHOUETTE, WIDEST, LONGEST_WINDOW = 2.5, 4.0, 160
WIDEST_BLOB = 2.5
HOPELESS, YOUNG_S, LATELY_PLAIN_S = -2.0, 4.0, 2.5
SMALLEST_TRAVELLER = 24


class Question(NamedTuple):
    urgency: float
    """Due from 1."""
    box: Bounds
    zoom: float
    length: float

    @classmethod
    def about(cls, box: Bounds, shown: float, overdue: float, worth: float, most_zoom: float = MOST_ZOOM) -> Question:
        """When there are too many questions, those that are worth more come first."""
        size, urgency = length(box), overdue if overdue < 1 else 1 + worth * min(overdue, 4)
        return cls(urgency, grown(box, MARGIN * size), min(min(shown, LENGTHS[1]) / size, most_zoom), size)


def question_about(
    layer: Layer, layers: list[Layer], movers: list[Bounds], traits: Traits, seconds: float
) -> Question | None:
    inquiry, belief, fit = layer.inquiry, layer.belief, layer.fit
    overdue = (seconds - max(inquiry.asked_at, layer.born - NEW_S / 2)) / _interval(layer, traits)
    if overdue < 0.4 or not _has_news(layer):
        return None
    shown = LENGTH_IN_A_CROWD if fit.own < 0.85 * fit.in_view else LENGTH
    may_be_two = (
        traits.standing and belief.silhouette < WHOLE_SILHOUETTE and seconds - layer.born < YOUNG_S and _travels(layer)
    )
    if may_be_two or (belief.in_background and belief.log_odds < existence.SURE):
        shown = CLOSE_LENGTH
    worth = 0.7 if layer.id else 1 + max(belief.log_odds, 0) / 3
    worth *= (0.2 + min(layer.pace * layer.travel, 1)) * fit.in_view
    question = Question.about(
        _with_its_blob(layer, movers) if traits.standing else layer.box,
        shown * OTHER_VIEWS[belief.misses % len(OTHER_VIEWS)],
        overdue,
        worth,
    )
    return question if belief.silhouette > WHOLE_SILHOUETTE else _with_its_neighbours(question, layer, layers)


def _with_its_blob(layer: Layer, movers: list[Bounds]) -> Bounds:
    """A guess that fits badly may lie on only an arm or a leg of whatever is moving."""
    box = layer.box
    if layer.id or layer.belief.detections or layer.belief.silhouette > WHOLE_SILHOUETTE:
        return box
    wider = (hull(box, blob) for blob in movers if nesting(box, blob) > 0.6)
    return next((both for both in wider if length(both) < WIDEST_BLOB * length(box)), box)


def _with_its_neighbours(question: Question, layer: Layer, layers: list[Layer]) -> Question:
    """Shown only a piece of someone, the network takes it for a person who is cut off."""
    box = question.box
    for other in layers:
        beside = other is not layer and other.belief.log_odds > 0 and shared_area(question.box, other.box)
        if beside and length(wider := hull(box, grown(other.box, 2))) < WIDEST * question.length:
            box = wider
    return question._replace(box=box, zoom=min(question.zoom, LONGEST_WINDOW / length(box)))


def _has_news(layer: Layer) -> bool:
    """An unchanged picture needs no second answer, once a missed track has been tried at each scale."""
    inquiry, belief = layer.inquiry, layer.belief
    if inquiry.asks and not inquiry.changed:
        return bool(layer.id and belief.misses and inquiry.views <= len(OTHER_VIEWS))
    hopeful = belief.log_odds >= HOPELESS or _travels(layer)
    return bool(layer.id) or (hopeful and layer.fit.in_view >= 0.35 and belief.weighed_at > layer.born)


def _interval(layer: Layer, traits: Traits) -> float:
    belief, fit = layer.belief, layer.fit
    if not layer.id:
        unlikely = 0 if _travels(layer) and not belief.misses else max(-belief.log_odds, 0)
        return NEW_S * (1 + belief.misses) * (1 + 2 * unlikely)
    if not traits.standing and _travels(layer):
        return FROM_ABOVE_S
    if belief.log_odds + belief.unseen < existence.SURE or fit.support < 0.3:
        return DOUBTFUL_S * (1 + belief.misses / 4)
    if belief.plain_at < layer.born and belief.weighed_at - layer.born < YOUNG_S:  # it may be two, or a duplicate
        return CHANGING_S * max(1, layer.inquiry.asks / 4)
    if belief.weighed_at - belief.plain_at < LATELY_PLAIN_S:
        return CLEAR_S
    if belief.silhouette > 1 and not belief.in_background:
        return CLEAR_S if belief.silhouette > 2.5 or fit.own < 0.85 * fit.in_view else FIDGETING_S
    return CHANGING_S if layer.inquiry.changed > 1 or belief.misses in (1, 2) else FIDGETING_S


def _travels(layer: Layer) -> bool:
    return layer.body.height > SMALLEST_TRAVELLER and layer.pace > 0.4 and layer.travel > 0.3
