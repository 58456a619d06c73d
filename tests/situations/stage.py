"""Plays a drawn scene to the tracker, and answers questions about what it made of it."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from edge_tracker import Tracker
from edge_tracker.counting import Counter, Layout, Line, Zone
from edge_tracker.counting.places import corners_inside
from edge_tracker.scenes import Camera, Route

SIZE = (288, 216)
CAMERA = Camera()
DOWN_THE_MIDDLE = [(0.5, 1), (0.5, 0)]
"""A line on which "in" is to the right."""
LEAST_OVERLAP = 0.25
"""Loose, since these tests ask who is tracked and not how tightly."""


def lengths(short, full):
    return [short, pytest.param(full, marks=pytest.mark.long)]


def wing(y, side, camera=CAMERA):
    """A place `y` metres beyond the picture's centre, just out of view on the "left" or "right"."""
    edge, _ = camera.ground(float(side == "right"), camera.share(0, y)[1])
    return edge + (0.8 if side == "right" else -0.8), y


def across(y, *, leftwards=False, camera=CAMERA, **route):
    first, last = ("right", "left") if leftwards else ("left", "right")
    return Route(wing(y, first, camera), **route).to(wing(y, last, camera))


def still(kind, place, **options):
    return kind(Route(place).wait(1e6), **options)


class Moment(NamedTuple):
    seconds: float
    truth: dict
    """Boxes by actor."""
    tracks: list
    matches: dict
    """Tracks by actor."""
    hidden: frozenset
    ended: dict
    view: str


def play(scene, *, size=SIZE, rate=10, masks=(), **options):
    tracker, moments, matches = Tracker(**options), [], {}
    tracker.ignore(masks)
    for image, seconds, truth in scene.shots(size, rate):
        tracks = tracker.update(image, seconds)
        matches = _match(truth, tracks, matches, size)
        moments.append(Moment(seconds, truth, tracks, matches, tracker.hidden_ids, tracker.ended, tracker.view))
    return Run(moments, size, tracker.shape.anchor)


def _match(truth, tracks, before, size):
    """As in CLEAR MOT, a pair from the frame before holds while it overlaps; the rest go by overlap."""
    pairs = [
        (actor in before and before[actor].id == track.id, overlap, actor, index)
        for actor, box in truth.items()
        for index, track in enumerate(tracks)
        if (overlap := _overlap(corners_inside(box, size), corners_inside(track.box, size))) >= LEAST_OVERLAP
    ]
    matches = {}
    for *_, actor, index in sorted(pairs, reverse=True):
        if actor not in matches and tracks[index] not in matches.values():
            matches[actor] = tracks[index]
    return matches


def _area(left, top, right, bottom):
    return max(0, right - left) * max(0, bottom - top)


def _overlap(first, second):
    shared = _area(*map(max, first[:2], second[:2]), *map(min, first[2:], second[2:]))
    return shared and shared / (_area(*first) + _area(*second) - shared)


@dataclass(repr=False)
class Run:
    """Actors are named by their index in the scene, and spans of time include both ends."""

    moments: list
    size: tuple
    anchor: str

    def between(self, start=0, end=math.inf):
        moments = [moment for moment in self.moments if start <= moment.seconds <= end]
        assert moments, f"the scene has no frame from {start} to {end} s"
        return moments

    @property
    def ids(self):
        return {track.id for moment in self.moments for track in moment.tracks}

    def ids_of(self, actor):
        return list(dict.fromkeys(moment.matches[actor].id for moment in self.moments if actor in moment.matches))

    def track_of(self, actor, seconds):
        matches = self.between(seconds)[0].matches
        assert actor in matches, f"actor {actor} has no track at {seconds} s"
        return matches[actor]

    def head_counts(self, *span):
        return {len(moment.tracks) for moment in self.between(*span)}

    def views(self, *span):
        return {moment.view for moment in self.between(*span)}

    def strays(self, *span):
        """The ids that are on nobody for over a second, which is as long as a track may outstay its person."""
        first, strays = {}, set()
        for moment in self.between(*span):
            loose = [track.id for track in moment.tracks if track not in moment.matches.values()]
            first = {track_id: first.get(track_id, moment.seconds) for track_id in loose}
            strays |= {track_id for track_id in loose if moment.seconds - first[track_id] > 1}
        return strays

    def leaves(self, actor):
        return max(moment.seconds for moment in self.moments if actor in moment.truth)

    def in_view(self, actor, *span):
        """The moments that show at least three quarters of an actor's box."""
        return [
            moment
            for moment in self.between(*span)
            if (box := moment.truth.get(actor))
            and _area(*corners_inside(box, self.size)) >= 0.75 * box.width * box.height
        ]

    def followed(self, actor, *span):
        """The share of an actor's time in view with a track. Without a span, its first second is left out."""
        moments = self.in_view(actor, *span or [self.in_view(actor)[0].seconds + 1])
        return sum(actor in moment.matches for moment in moments) / len(moments)

    def worst_height_error(self, actor, *span):
        return max(
            abs(self.track_of(actor, moment.seconds).box.height / moment.truth[actor].height - 1)
            for moment in self.between(*span)
        )

    def counted(self, line=DOWN_THE_MIDDLE, zone=None, clear_after=None):
        zones = {"zone": Zone(zone, clear_after=clear_after)} if zone else {}
        counter, counts = Counter(Layout(zones, {"line": Line(line)}), self.anchor), Counts([], {})
        for moment in self.moments:
            counts.events.extend(counter.interrupt() if moment.view != "ok" else [])
            counts.events.extend(counter.update(moment.tracks, moment.seconds, self.size, moment.hidden, moment.ended))
            counts.in_zone[moment.seconds] = counter.zone_count("zone")
        counts.events.extend(counter.finish())
        return counts


@dataclass(repr=False)
class Counts:
    events: list
    in_zone: dict

    @property
    def crossings(self):
        return [event.direction for event in self.events if event.type == "line_crossed"]

    @property
    def zone_events(self):
        return [event.type for event in self.events if event.type.startswith("zone_")]

    def occupancy(self, start, end=math.inf):
        return {count for seconds, count in self.in_zone.items() if start <= seconds <= end}


def assert_each_followed(run):
    """Everyone who stays in view for a while has one id of their own for nine tenths of it. There are no others."""
    seen = {actor for moment in run.moments for actor in moment.truth}
    actors = [actor for actor in seen if (shown := run.in_view(actor)) and shown[-1].seconds > shown[0].seconds + 1]
    assert actors, "the scene shows nobody for long enough"
    ids = {actor: run.ids_of(actor) for actor in seen}
    assert all(len(ids[actor]) == 1 for actor in actors), f"ids by actor: {ids}"
    assert sorted(run.ids) == sorted(itertools.chain(*ids.values())), f"ids {run.ids}, and by actor: {ids}"
    shares = {actor: round(run.followed(actor), 2) for actor in actors}
    assert min(shares.values()) >= 0.9, f"share of the time followed, by actor: {shares}"
    assert not run.strays(), f"ids on nobody: {run.strays()}"
