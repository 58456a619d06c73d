"""Where the network is asked next: only where the picture has changed, and within a budget."""

from __future__ import annotations

import math

import numpy as np

from edge_tracker.frame import Frame
from edge_tracker.tracking.background.stirring import Stirring
from edge_tracker.tracking.boxes import Bounds, area, grown, hull, length, nesting
from edge_tracker.tracking.detection.network import Detection
from edge_tracker.tracking.detection.questions import CLOSE_LENGTH, LENGTH, LENGTHS, MOST_ZOOM, Question, question_about
from edge_tracker.tracking.detection.spots import Spots
from edge_tracker.tracking.detection.window import Window
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.layer import Layer

PIXELS_PER_SECOND, MOST_SAVED = 100_000, 200_000
"""Of the network's input, which bounds its cost in a crowd or a storm."""
SPOT_PIXELS_PER_SECOND, MOST_SAVED_FOR_SPOTS = {"upright": 12_000, "overhead": 50_000}, 200_000
"""The same for questions about spots, as long as they find nobody. Little but people stirs on a floor."""
PATIENCE, HOPE_RETURNS_S = 9, 60.0
"""That rate halves after this many such questions, which are forgotten over this time."""
LONGEST_SPOT_WAIT_S = {"upright": 15.0, "overhead": 0.5}
MOST_PIXELS, WORTH_SHARING = 224 * 160, 7000
"""In one window, and the most that it grows by to take in another question."""
SPOT_LENGTH = 58
NEW_FOR_S = 0.35
"""After a start, which leaves time for a closer look or two."""
FIRST_ZOOM, FIRST_LOOKS_S = 2.8, 2.0
"""So enlarged, a bag can pass for a person. That is worth it at a start, to part a far group."""
MOVER_S, LEAST_MOVER = 0.18, 26
SPOT_SIZES = 0.5, 0.22, 0.8, 0.3
"""Whoever stirs at a spot may be of any size, so these shares of the picture's height are tried in turn."""


class Attention:
    def __init__(self, fitter: Fitter, rows: int, columns: int) -> None:
        self._fitter, self._picture = fitter, (0.0, 0.0, float(columns), float(rows))
        self._stirring = Stirring(rows, columns)
        self.spots = Spots(self._stirring.blocks.shape)
        self._saved, self._saved_for_spots = float(MOST_SAVED), float(MOST_SAVED_FOR_SPOTS)
        self._seconds = self._started_at = self._asked_at = self._spot_at = -math.inf
        self._about_spot, self._in_vain = False, 0.0
        self._closer_look: Question | None = None

    def start(self) -> None:
        """Everything in this frame is new, as at a start or in a new light."""
        self.spots.restart()
        self._started_at, self._in_vain = self._seconds, 0.0

    def watch(self, layers: list[Layer], frame: Frame) -> list[Layer]:
        """Note what has stirred, and return the layers that have."""
        dt, self._seconds = min(frame.seconds - self._seconds, 1), frame.seconds
        self._in_vain *= math.exp(-dt / HOPE_RETURNS_S)
        for_spots = SPOT_PIXELS_PER_SECOND[self._fitter.traits.kind] / (1 + (self._in_vain / PATIENCE) ** 2)
        self._saved = min(self._saved + PIXELS_PER_SECOND * dt, MOST_SAVED)
        self._saved_for_spots = min(self._saved_for_spots + for_spots * dt, MOST_SAVED_FOR_SPOTS)
        if not self._stirring.update(frame.y):
            return []
        blocks, stirring = self._stirring.blocks, []
        if (seen := self._fitter.picture.seen) is not None:
            blocks &= np.asarray(seen)[2::4, 2::4][: blocks.shape[0], : blocks.shape[1]]
        self.spots.note(blocks, layers, frame.seconds, min(dt, 0.3))
        for layer in layers:
            changed, size = self.spots.stirring(layer.box, frame.seconds)
            if changed:
                inquiry, unproven = layer.inquiry, layer.belief.in_background and not layer.id
                # A passer-by must not bring a poster to life.
                inquiry.stirred += self.spots.stirring(layer.box, frame.seconds, free=True)[0] if unproven else changed
                inquiry.changed, inquiry.views = inquiry.changed + changed / size, 0
                stirring.append(layer)
        return stirring

    def stirred(self, box: Bounds, blocks: int = 1) -> bool:
        """Whether anything in a box is new, or has lately stirred under no track."""
        return self._seconds - self._started_at < NEW_FOR_S or self.spots.recent(box, self._seconds) >= blocks

    def liveliness(self, box: Bounds) -> float:
        return self.spots.liveliness(box, self._seconds)

    def choose(self, layers: list[Layer], movers: list[Bounds]) -> Window | None:
        """The window round the most urgent question, widened to others where that is cheap."""
        if self._asked_at < self._seconds == self._started_at:
            self._about_spot = False
            return Window.round(self._picture, math.sqrt(MOST_PIXELS / area(self._picture)), self._picture)
        if self._saved <= 0:
            return None
        traits, spot = (
            self._fitter.traits,
            self._closer_look or self._about_a_mover(movers, layers) or self._about_a_spot(),
        )
        questions = sorted(
            filter(None, [spot, *(question_about(layer, layers, movers, traits, self._seconds) for layer in layers)])
        )
        if not questions or (first := questions.pop()).urgency < 1:
            return None
        self._about_spot = first is spot
        if self._about_spot:
            self._closer_look, self._spot_at = None, self._seconds
        box, window = first.box, Window.round(first.box, first.zoom, self._picture)
        for other in reversed(questions):
            if LENGTHS[0] < other.length * first.zoom < LENGTHS[1]:
                wider = Window.round(hull(box, other.box), first.zoom, self._picture)
                if wider.pixels <= min(window.pixels + WORTH_SHARING * min(other.urgency, 1), MOST_PIXELS):
                    box, window = hull(box, other.box), wider
        return window

    def asked(self, window: Window, about: list[Layer], half_seen: list[Detection], *, found: bool) -> None:
        """`half_seen` are too small or too weak for a layer. The likeliest that stirs gets a closer look."""
        self._saved, self._asked_at = self._saved - window.pixels, self._seconds
        if self._about_spot and not found:
            self._saved_for_spots -= window.pixels
            self._in_vain += self._fitter.traits.standing
        self.spots.asked(window.box, self._seconds, LONGEST_SPOT_WAIT_S[self._fitter.traits.kind])
        for layer in about:
            inquiry = layer.inquiry
            inquiry.asked_at, inquiry.stirred, inquiry.changed = self._seconds, 0.0, 0.0
            inquiry.views, inquiry.asks = inquiry.views + 1, inquiry.asks + 1
        stirring = [one for one in half_seen if self.stirred(one.box, 2)]
        if stirring and not self._closer_look and self._saved_for_spots > -MOST_SAVED_FOR_SPOTS / 4:
            best = max(stirring, key=lambda one: one.person + 6 * self.liveliness(one.box))
            zoom = FIRST_ZOOM if self._seconds - self._started_at < FIRST_LOOKS_S else MOST_ZOOM
            self._closer_look = Question.about(best.box, CLOSE_LENGTH, 2, 1, zoom)

    def _about_a_mover(self, movers: list[Bounds], layers: list[Layer]) -> Question | None:
        """A large blob on which no silhouette fits may be someone who crouches, or is seen from above."""
        if self._saved_for_spots <= 0 or self._seconds - self._spot_at < MOVER_S:
            return None
        hopeful = [layer.box for layer in layers if layer.id or layer.belief.log_odds > 1]
        for box in (box for box in movers if min(box[2] - box[0], box[3] - box[1]) > LEAST_MOVER):
            if not any(nesting(box, other) > 0.5 for other in hopeful):
                return Question.about(grown(box, 0.05 * length(box)), LENGTH, 2, 1)
        return None

    def _about_a_spot(self) -> Question | None:
        if self._saved_for_spots <= 0 or not (spot := self.spots.liveliest(self._seconds)):
            return None
        (x, y, tries), rows = spot, self._picture[3]
        size = SPOT_SIZES[round(tries) % len(SPOT_SIZES)] * rows
        if round(tries) % 2 == 0 and (usual := self._fitter.perspective.known_height(x, y + size / 4)):
            size = min(max(usual, 0.1 * rows), rows)
        question = Question.about((x, y, x, y + size), SPOT_LENGTH, 2, 0.7 / (1 + tries / 2))
        return question._replace(box=(x - 0.55 * size, y - 0.8 * size, x + 0.55 * size, y + 0.95 * size))
