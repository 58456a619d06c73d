"""From frames to the smoothed foreground map, through changes of light and of view."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from edge_tracker.frame import Frame, Plane
from edge_tracker.kernels import blobs, smoothing
from edge_tracker.kernels.body import Body
from edge_tracker.kernels.spans import Spans
from edge_tracker.tracking.background.flicker import Flicker
from edge_tracker.tracking.background.model import MEAN, STILL, Background, Lesson, Survey
from edge_tracker.tracking.background.registration import Homography, Registration
from edge_tracker.tracking.boxes import Bounds
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.track import View

ROUND_S, LONGEST_LESSON_S = 0.25, 0.35
"""Every pixel near foreground is learned about this often."""
MEMORY_S, FIRST_MEMORY_S = 3.0, 0.7
PATIENCE_S, FIRST_PATIENCE_S = 3.0, 0.9
"""How long foreground with no layer must keep still to become background."""
YOUTH_S = 12.0
"""For this long the background may hold whoever was in the first frame."""
CLOUD_S = 0.3
"""The memory while much less of the view than usual shares one gain."""
RESUMED_AGE_S = 1.0
MOVING_AGE_S = 0.5
"""What a moving camera sees is always new, so its background never gets older than this."""
MOST_VARIANCE = 4000.0
DARKEST = 16
"""The view is dark when hardly a pixel is brighter."""
DIMMEST = 45
"""The same once its edges are gone, since a camera at high gain lifts black with noise."""
USUAL_DARKEST, BLACK_SHARE, BLACK_RISE = 30, 1.2, 1.0
"""Black is this share of what the darkest things lately seen have over the usual. It rises by so much a second."""
UNLIKE_FOR_S, UNSETTLED_FOR_S = 1.0, 2.0
STEADY_GAIN, STEADY_AFTER_S = 0.025, 0.5
SURGE = 0.08
"""If the foreground round the layers grows by this share of its area in one frame, the light may have changed."""


class Foreground:
    """Keeps the background up to date, and says when the camera cannot be believed."""

    def __init__(self, *, moving_camera: bool = False) -> None:
        self._registration = Registration() if moving_camera else None
        self.warp: Homography | None = None
        """How a moving camera has shifted the picture since the last frame."""
        self.background: Background | None = None
        self.view: View = "ok"
        self._unsettled: View = "unregistered" if moving_camera else "moved"
        self.age = 0.0
        """Seconds for which the background has been learned."""
        self.upset = 0.0
        """From 0 to 1: how much of the view has lately been foreground that no layer explains."""
        self.most_variance = MOST_VARIANCE
        self.relit_at = -math.inf
        """When the light last jumped, or the background started."""
        self.map: Plane = np.zeros((0, 0), np.uint8)
        self.cover: Plane = self.map
        """Half size. The background does not learn where this is set."""
        self._darkest, self._flicker = 255.0, Flicker()
        self._raw = self._spare = self.map
        self._turn, self._evenness, self._patchy = 0, 0.7, False
        self._learned_at = self._alike_at = self._moved_at = self._unsteady_at = -math.inf
        self._spans = Spans(0, 0)

    def update(self, frame: Frame) -> Plane:
        """Return the foreground map of a scene with no layers. The next call overwrites it."""
        frame = frame.at_working_size()
        self.compare(frame)
        self.learn(frame)
        return self.map

    def steadied(self, frame: Frame) -> Frame:
        """The frame to compare and to track: without flicker, if the camera has that."""
        if not self.background or self._registration or self.view != "ok":
            return frame
        return self._flicker.steadied(frame, self.background.luma[MEAN], self.cover)

    def compare(self, frame: Frame, *, map_needed: bool = True, reviewing: bool = True) -> None:
        """Follow the light, and set `view` and `map`."""
        if self.map.shape != frame.y.shape:
            self.map, self._raw, self.cover = np.zeros_like(frame.y), np.zeros_like(frame.y), np.zeros_like(frame.u)
            self._spare, self._spans = self.cover.copy(), Spans(*frame.y.shape)
        if self.background and self.background.luma.shape[1:] != frame.y.shape:
            self.background = None
        background = self.background or self._start(frame)
        registered = self._register(background, frame, whole=reviewing)
        survey = background.survey(frame, self.cover)
        self.view = self._judge(survey, frame.seconds)
        self._flicker.note(survey, frame.seconds)
        if self.in_doubt(frame.seconds) or self._flicker.is_likely or abs(survey.gain - 1) > STEADY_GAIN:
            self._unsteady_at = frame.seconds
        if self.view in ("dark", "covered"):
            self.map[:] = 0
            if not self.age:
                self.background = None
            return
        if not registered or frame.seconds - self._alike_at > UNLIKE_FOR_S:
            background = self._start(frame)
            self.view, self._moved_at = self._unsettled, frame.seconds
        else:
            if background.follow_light(survey, frame):
                self.relit_at = frame.seconds
            step = min(frame.seconds - self._learned_at, ROUND_S)
            self._darkest = min(survey.darkest, self._darkest + BLACK_RISE * step)
            background.black = BLACK_SHARE * max(self._darkest - USUAL_DARKEST, 0)
            self._patchy = survey.agreeing < 0.7 * self._evenness
            self._evenness += step / 10 * (survey.agreeing - self._evenness)
        if reviewing or map_needed or self.view != "ok":
            self._map(background, frame)

    def is_steady(self, seconds: float) -> bool:
        """Whether the view and the light have lately kept still, so that a `glance` will do."""
        changed_at = max(self._unsteady_at, self.relit_at)
        return self.view == "ok" and not self._registration and seconds - changed_at > STEADY_AFTER_S and self.age > 0

    def glance(self, read: Callable[[Spans], Frame], boxes: list[Bounds]) -> tuple[Frame, Spans] | None:
        """Renew `map` in the boxes alone. Return what was read, or None if the whole frame must be compared."""
        assert self.background
        pixels, before = self._spans.enclose(boxes), self._spans.total(self.map)
        self._map(self.background, frame := read(self._spans), self._spans)
        return None if self._spans.total(self.map) - before > 255 * SURGE * pixels else (frame, self._spans)

    def learn(self, frame: Frame) -> None:
        """Learn a share of the rows, so that each has its turn about every ROUND_S."""
        if not self.background or self.view in ("dark", "covered") or self._alike_at < frame.seconds:
            return
        step = min(frame.seconds - self._learned_at, LONGEST_LESSON_S)
        if self._registration and step < 0.7 * ROUND_S:
            return
        self._learned_at = frame.seconds
        self.age = min(self.age + step, MOVING_AGE_S if self._registration else math.inf)
        if self._registration:
            self.background.watch_for_ghosts(frame)
        elif self.age > YOUTH_S:
            self.background.typical = None
        unexplained = blobs.unexplained(self.map, self.cover, 128, self._spare) / self.cover.size
        self.upset = max(unexplained, self.upset * math.exp(-step / 2))
        self.background.learn(frame, self.map, self.cover, self._lesson(step))

    def _lesson(self, step: float) -> Lesson:
        """A young background learns fast: it holds ghosts, and knows nothing of the leaves."""
        turns = min(round(ROUND_S / max(step, 1e-3)), 16)
        seconds, self._turn = step * turns, (self._turn + 1) % 2**30
        mean_rate = min(1, seconds / min(MEMORY_S, FIRST_MEMORY_S + self.age))
        variance_rate = min(0.5, seconds / min(MEMORY_S, FIRST_MEMORY_S + self.age / 3))
        patience = min(PATIENCE_S, FIRST_PATIENCE_S + 0.15 * self.age) if self.upset < 0.4 else 0.3
        if self._patchy:  # a cloud is passing, which no one gain can follow
            mean_rate = max(mean_rate, min(1, seconds / CLOUD_S))
        rests = 1 if self.age < 2 or self._patchy else 3 if self.age < YOUTH_S else 5
        return Lesson(seconds, mean_rate, variance_rate, patience, self._turn, turns, rests, self.most_variance)

    def presume(self, body: Body, frame: Frame) -> None:
        """The network sees someone whom the background holds."""
        if self.background and not self._registration:
            self.background.presume(body, frame)
            self._map(self.background, frame)

    def presumed(self, layer: Layer) -> float:
        """The share of its foreground that is presumed."""
        figures = self.background and self.background.figures
        return figures.share(layer.box) if figures and layer.belief.in_background else 0.0

    def _map(self, background: Background, frame: Frame, within: Spans | None = None) -> None:
        background.probability(frame, self._raw, within)
        smoothing.smooth(self._raw, self.map, within)

    def in_doubt(self, seconds: float) -> bool:
        """Whether this frame is unlike the background, though not yet for long enough to say that the camera moved."""
        return self._alike_at < seconds and not self._registration

    def resume(self, background: Background, frame: Frame) -> bool | None:
        """Take up a saved background. Return whether the frame bears it out, or None if it is too dark to tell."""
        uncovered = np.zeros_like(frame.u)
        survey = background.survey(frame, uncovered)
        if survey.brightest < DARKEST:
            return None
        if survey.likeness < 0.6:
            return False
        background.luma[STILL] = 0
        self.background, self.age, self.cover, self._moved_at = background, RESUMED_AGE_S, uncovered, -math.inf
        self._learned_at = self._alike_at = self.relit_at = frame.seconds
        return True

    def _register(self, background: Background, frame: Frame, *, whole: bool) -> bool:
        if not self._registration:
            return True
        self.warp = self._registration.find(frame.y, self.cover, frame.seconds)
        if self.warp is not None:
            background.carry(self.warp, frame, whole=whole)
        return self.warp is not None

    def _start(self, frame: Frame) -> Background:
        self.background, self.age = Background(frame), 0.0
        self._learned_at = self._alike_at = self.relit_at = frame.seconds
        self.cover[:] = 0
        self.background.watch_for_ghosts(frame)
        return self.background

    def _judge(self, survey: Survey, seconds: float) -> View:
        if survey.brightest < DARKEST:
            self._alike_at = seconds
            return "dark"
        # With few edges, or under a crowd, or before the background has settled, there is no telling.
        unsure = survey.known_contrast < 2 or survey.uncovered < 0.3 or self.age < 1
        # Near people can hide the few edges of a plain floor, but leave the rest of it as it was.
        crowded = survey.uncovered < 0.85 and survey.agreeing > 0.6
        if survey.likeness > 0.4 or unsure or crowded:
            self._alike_at = seconds
        elif survey.contrast < 0.35 * survey.known_contrast:
            self._alike_at = seconds
            return "dark" if survey.brightest < DIMMEST else "covered"
        return self._unsettled if seconds - self._moved_at < UNSETTLED_FOR_S else "ok"
