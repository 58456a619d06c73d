"""The model of the empty scene."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Frame, Plane
from edge_tracker.kernels import background, ghosts, survey
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.spans import Spans
from edge_tracker.tracking.background.figures import Figures
from edge_tracker.tracking.boxes import Bounds, grown

MEAN, VARIANCE, HELD, STILL = range(4)
"""The planes of the luma model. HELD is the grey that a pixel has kept for STILL seconds."""
FIRST_VARIANCE = 6.0
_HALVE = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
_DOUBLE = np.linalg.inv(_HALVE)
PROVEN_S = 3.0
"""A pixel that has shown its background for this long holds no ghost."""
HASTENED_S = 100.0
WALKING_S, WALKING_GREY, WALKING_REACH = 0.3, 15, 15


class Survey(NamedTuple):
    """How a frame compares with the background, away from the layers."""

    gain: float
    agreeing: float
    """The share of samples that have that gain."""
    shift_u: float
    shift_v: float
    colour: float
    known_colour: float
    brightest: float
    darkest: float
    contrast: float
    known_contrast: float
    likeness: float
    """The correlation of their edges, which light does not change."""
    jumped: float
    """The share of the view whose brightness has just jumped."""
    relit: float
    """The share of that which jumped as light does, alike in neighbouring pixels."""
    uncovered: float
    """The share of the view that is under no layer."""


class Outline(NamedTuple):
    """The foreground inside one box."""

    present: float
    """Near 1 if the edges along its rim are in the frame, near 0 if they are in the background, as a ghost's are."""
    upright: float
    """The share of its edges that run up and down."""
    see_through: float
    """How well the background's edges show through it, as they do through light and shade."""
    restless: float
    """The share of it that has changed lately."""
    clutter: float
    """How far the background behind it usually strays, in grey levels."""

    @property
    def is_nothing(self) -> bool:
        """Whether, if it keeps still, it is a ghost or a patch of light."""
        return self.present < 0.4 or self.see_through > 0.55

    @property
    def is_lively(self) -> bool:
        """Whether it stirs, on ground that is calm enough to read."""
        return self.restless > 0.1 and self.clutter < 25

    @property
    def is_a_mover(self) -> bool:
        return self.present > 0.55 and self.restless > 0.2


class Lesson(NamedTuple):
    """One step of learning, for the `turn`th of every `turns` pairs of rows."""

    seconds: float
    mean_rate: float
    variance_rate: float
    patience: float
    """Foreground that has kept still for this many seconds becomes background."""
    turn: int
    turns: int
    rests: int
    """Where there is no foreground, only one turn in this many is taken."""
    most_variance: float


class Background:
    """A Gaussian per pixel in YUV. Every frame given to it must be contiguous and of the first one's size."""

    def __init__(self, frame: Frame) -> None:
        self.luma = np.zeros((4, *frame.y.shape), np.float32)
        self.chroma = np.zeros((3, *frame.u.shape), np.float32)
        self.luma[MEAN] = frame.y
        self._start_afresh(frame)
        self._recolour(frame)
        self._anchor: tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float64]] | None = None
        self.typical: NDArray[np.float32] | None = None
        """The usual grey of each neighbourhood, kept while the background may hold ghosts."""
        self.black = 0.0
        """The grey that no light at all would give. In a washed-out picture, dark clothes would pass for shade."""
        self.figures: Figures | None = None

    def probability(self, frame: Frame, out: Plane, within: Spans | None = None) -> None:
        background.probability(frame.y, frame.u, frame.v, self.luma, self.chroma, out, self.black, within)
        if self.figures:
            self.figures.apply(frame, out, within)
        if self.typical is not None:
            ghosts.fade(frame.y, self.luma[MEAN], self.typical, out, within)

    def presume(self, body: Body, frame: Frame) -> None:
        """Take `body` for foreground, though the background shows it."""
        self.figures = self.figures or Figures(np.zeros_like(frame.u))
        self.figures.add(body, frame, self.luma[MEAN], self.chroma)

    def reveal(self, bodies: list[Body], frame: Frame) -> None:
        """Learn the scene at once wherever the presumed `bodies` have moved off it."""
        if self.figures and not self.figures.keep(bodies, frame, self.luma[MEAN], self.chroma):
            self.figures = None

    def picture(self, like: Frame) -> Frame:
        y, u, v = (
            cv2.convertScaleAbs(plane, beta=offset)
            for plane, offset in ((self.luma[MEAN], 0), (self.chroma[0], 128), (self.chroma[1], 128))
        )
        return Frame(np.asarray(y, np.uint8), np.asarray(u, np.uint8), np.asarray(v, np.uint8), like.seconds, like.size)

    def learn(self, frame: Frame, foreground: Plane, cover: Plane, lesson: Lesson) -> None:
        background.learn(frame.y, frame.u, frame.v, foreground, cover, self.luma, self.chroma, *lesson)
        self._anchor = None
        if self.typical is not None and lesson.turn % 4 == 0:
            proven = (self.luma[STILL] > PROVEN_S) & (self.luma[STILL] < HASTENED_S) & (foreground < 20)
            np.copyto(self.typical, self.luma[MEAN], where=proven)

    def survey(self, frame: Frame, cover: Plane) -> Survey:
        return Survey._make(survey.survey_view(frame.y, frame.u, frame.v, cover, self.luma, self.chroma))

    def outline(self, frame: Frame, foreground: Plane, box: Bounds) -> Outline:
        return Outline._make(survey.survey_box(frame.y, foreground, self.luma, *box))

    def hasten(self, box: Bounds) -> None:
        """Let whatever is keeping still in a box become background without the usual wait."""
        still = self._still(box)
        still[still > 0.15] += HASTENED_S

    def hold(self, box: Bounds) -> None:
        """Keep a box out of the background for now: the plain parts of a slow mover seem to keep still."""
        still = self._still(box)
        np.minimum(still, 0.55, out=still)

    def _still(self, box: Bounds) -> NDArray[np.float32]:
        left, top, right, bottom = (max(0, int(side)) for side in grown(box, 2))
        return self.luma[STILL, top:bottom, left:right]

    def follow_light(self, survey: Survey, frame: Frame) -> bool:
        """Follow a light switch, exposure, white balance and night mode. Return whether the light jumped."""
        same_view = survey.likeness > 0.45
        if survey.jumped > 0.25 and survey.relit > 0.6 and same_view:
            self._relight(frame)
            return True
        if survey.agreeing > 0.3:
            if abs(survey.gain - 1) > 0.01:
                self._expose(survey.gain)
            elif abs(survey.shift_u) + abs(survey.shift_v) > 1:
                self.chroma[0] += survey.shift_u
                self.chroma[1] += survey.shift_v
        dull, vivid = sorted((survey.colour, survey.known_colour))
        if dull < 0.4 * vivid and vivid > 4 and same_view:
            self._recolour(frame)
            return True
        return survey.agreeing > 0.3 and abs(survey.gain - 1) > 0.15

    def _expose(self, gain: float) -> None:
        self.luma[MEAN] *= gain
        self.luma[HELD] *= gain
        self.chroma[:2] *= gain
        if self.typical is not None:
            self.typical *= gain

    def _relight(self, frame: Frame) -> None:
        """Scale each pixel by its own jump, which also lights the unseen scene behind a seated person."""
        jump = (frame.y + np.float32(4)) / (self.luma[HELD].clip(0) + 4)
        # A walker's pixels jump because they move, so those take the jump of their surroundings.
        walking = (self.luma[STILL] < WALKING_S) & (abs(self.luma[HELD] - self.luma[MEAN]) > WALKING_GREY)
        near = cv2.dilate(walking.view(np.uint8), np.ones((WALKING_REACH, WALKING_REACH), np.uint8))
        clear, reach = np.asarray(1 - near, np.float32), (4 * WALKING_REACH + 1,) * 2
        around = cv2.blur(clear, reach)
        np.divide(cv2.blur(jump * clear, reach), around, out=jump, where=(near > 0) & (around > 0.05))
        self.luma[MEAN] = ((self.luma[MEAN] + 4) * jump - 4).clip(0, 300)
        if self.typical is not None:
            self.typical *= jump
        self.luma[HELD] = frame.y
        self._recolour(frame)

    def _recolour(self, frame: Frame) -> None:
        self.chroma[0], self.chroma[1] = frame.u, frame.v
        self.chroma[:2] -= 128

    def carry(self, warp: NDArray[np.float64], frame: Frame, *, whole: bool) -> None:
        """Move the model with the camera, and fill what comes into view from the frame.

        Unless it is to be `whole`, only the means move, which is enough to compare a frame.
        """
        # Every resampling blurs, so the model is warped afresh from where it was last learned.
        luma, chroma, before = self._anchor or (self.luma, self.chroma, np.eye(3))
        so_far = warp @ before
        if self.luma is luma:
            self.luma, self.chroma = luma.copy(), chroma.copy()
        self._anchor, halved = (luma, chroma, so_far), _HALVE @ so_far @ _DOUBLE
        self.luma[MEAN] = frame.y
        self._recolour(frame)
        _warp(luma[MEAN], so_far, self.luma[MEAN])
        for plane in range(2):
            _warp(chroma[plane], halved, self.chroma[plane])
        if whole:
            self._start_afresh(frame)
            for plane in VARIANCE, HELD, STILL:
                _warp(luma[plane], so_far, self.luma[plane], cv2.INTER_LINEAR if plane == HELD else cv2.INTER_NEAREST)
            _warp(chroma[2], halved, self.chroma[2])

    def _start_afresh(self, frame: Frame) -> None:
        """Everything but the means."""
        self.luma[HELD], self.luma[STILL] = frame.y, 0
        self.luma[VARIANCE] = self.chroma[2] = FIRST_VARIANCE

    def watch_for_ghosts(self, frame: Frame) -> None:
        """Until `typical` is set to None."""
        small = cv2.resize(frame.y, None, fx=1 / 6, fy=1 / 6, interpolation=cv2.INTER_AREA)
        typical = cv2.resize(cv2.medianBlur(small, 21), frame.y.shape[::-1], interpolation=cv2.INTER_LINEAR_EXACT)
        self.typical = typical.astype(np.float32)


def _warp(
    source: NDArray[np.float32], warp: NDArray[np.float64], target: NDArray[np.float32], how: int = cv2.INTER_LINEAR
) -> None:
    cv2.warpPerspective(source, warp, source.shape[::-1], target, how, cv2.BORDER_TRANSPARENT)
