"""Following tracks through zones and over lines."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence

from edge_tracker.counting.events import Event, LineCrossed, TrackEnded, TrackStarted
from edge_tracker.counting.layout import Anchor, Layout, Point
from edge_tracker.counting.lines import Gate
from edge_tracker.counting.occupancy import Occupancy
from edge_tracker.counting.places import Place, Size
from edge_tracker.counting.totals import Totals
from edge_tracker.counting.visitors import Visitor
from edge_tracker.counting.zones import Zones, leave
from edge_tracker.tracking.track import Reason, Track

WHOLE_PICTURE = None


class Counter:
    """Turns each frame's tracks into events, and keeps the counts."""

    def __init__(self, layout: Layout, anchor: Anchor = "feet") -> None:
        self.totals = Totals()
        self.anchor = anchor
        self._size: Size = (1, 1)
        self._seconds = 0.0
        self._unbroken_since = math.inf  # nothing seen before this counts, since a gap or a change lies between
        self._visitors: dict[int, Visitor] = {}
        self._events: list[Event] = []
        self._occupancy: Occupancy[str | None] = Occupancy({})
        self._gates: list[Gate] = []
        self.set_layout(layout)

    @property
    def count(self) -> int:
        return self._occupancy.counts.get(WHOLE_PICTURE, 0)

    @property
    def head_counts(self) -> dict[str | None, int]:
        """Of the zones that do not read empty, and of the whole picture under None."""
        return self._occupancy.counts

    def zone_count(self, zone: str) -> int:
        return self._occupancy.counts.get(zone, 0)

    def dwell_seconds(self) -> dict[str, float]:
        """For each zone that someone is in, the longest stay so far."""
        dwells: dict[str, float] = {}
        for visitor in self._visitors.values():
            for zone, since in visitor.stays.items():
                dwells[zone] = max(dwells.get(zone, 0.0), self._seconds - since)
        return dwells

    def set_layout(self, layout: Layout) -> None:
        """Count by another layout from the next frame on. Totals stay, and so do crossings that are under way."""
        self.layout, gates = layout, self._gates
        for visitor in self._visitors.values():
            for name in [name for name in visitor.stays if name not in layout.zones]:
                self._events.append(leave(visitor.stays, name, self._seconds, visitor.id))
        delays: dict[str | None, float] = {WHOLE_PICTURE: layout.clear_after}
        for name, zone in layout.zones.items():
            delays[name] = layout.clear_after if zone.clear_after is None else zone.clear_after
        counts, self._occupancy = self._occupancy.counts, Occupancy(delays)
        self._occupancy.counts = {area: count for area, count in counts.items() if area in delays}
        self._fit(self._size)
        for visitor in self._visitors.values():
            if visitor.passages:
                kept = {gate.course: passage for gate, passage in zip(gates, visitor.passages, strict=True)}
                visitor.passages = [kept.pop(gate.course, gate.approach(visitor.place)) for gate in self._gates]

    def update(
        self,
        tracks: Sequence[Track],
        seconds: float,
        size: Size,
        hidden: Collection[int] = (),
        ended: Mapping[int, Reason] | None = None,
    ) -> list[Event]:
        """Take one frame's tracks, in pixels of `size`, with the tracker's `hidden_ids` and `ended`."""
        self._seconds = seconds
        if size != self._size:
            self._forget_ways()
            self._fit(size)
        self._unbroken_since = min(self._unbroken_since, seconds)
        listed = {track.id for track in tracks}
        if listed != self._visitors.keys():
            for track_id in [known for known in self._visitors if known not in listed and known not in hidden]:
                self._end(self._visitors.pop(track_id), (ended or {}).get(track_id, "vanished"))
        present: dict[str | None, int] = {WHOLE_PICTURE: len(tracks)} if tracks else {}
        for track in tracks:
            for name in self._follow(track).stays:
                present[name] = present.get(name, 0) + 1
        self._occupancy.update(present, seconds)
        return self._take_events()

    def interrupt(self) -> list[Event]:
        """The stream has a gap here, which no crossing may span."""
        self._forget_ways()
        self._occupancy.counts = {}
        return self._take_events()

    def finish(self) -> list[Event]:
        """The stream is over: end every track."""
        while self._visitors:
            self._end(self._visitors.pop(next(iter(self._visitors))), "stopped")
        return self.interrupt()

    def _fit(self, size: Size) -> None:
        self._size, aspect = size, size[0] / size[1]
        self._zones = Zones(self.layout.zones, self.anchor, aspect)
        self._gates = [Gate(name, line, self.anchor, aspect) for name, line in self.layout.lines.items()]

    def _follow(self, track: Track) -> Visitor:
        place = Place.of(track.box, self._seconds, self._size)
        velocity = track.velocity[0] / self._size[1], track.velocity[1] / self._size[1]
        visitor = self._visitors.get(track.id) or self._start(track, place, velocity)
        if self.layout.zones:
            visitor.posture.update(track, self._seconds)
        self._move(visitor, place)
        visitor.box, visitor.velocity = track.box, velocity
        return visitor

    def _start(self, track: Track, place: Place, velocity: Point) -> Visitor:
        """Take up a new track from where it came, and follow it up to the frame before this one."""
        path = [*(Place.of(box, seconds, self._size) for seconds, box in track.earlier), place]
        visitor = Visitor(track.id, path[0].seconds, path[0], track.earlier[0].box if track.earlier else track.box)
        self._events.append(TrackStarted(visitor.since, track.id, track.returning_of))
        if visitor.since > self._unbroken_since:
            self._cross(visitor, path[0].at_edge(visitor.box, (-velocity[0], -velocity[1]), self._size))
        self._visitors[track.id] = visitor
        for step in path[:-1]:
            if step.seconds >= max(visitor.place.seconds, self._unbroken_since):
                self._move(visitor, step)
        return visitor

    def _move(self, visitor: Visitor, place: Place) -> None:
        if self.layout.zones:
            self._zones.follow(visitor, place, self._events)
        self._cross(visitor, place)

    def _cross(self, visitor: Visitor, place: Place) -> None:
        if not visitor.passages:
            visitor.passages = [gate.approach(place) for gate in self._gates]
        for gate, passage in zip(self._gates, visitor.passages, strict=True):
            if crossing := gate.follow(passage, visitor.place, place, visitor.id):
                self._count(crossing)
        visitor.place = place

    def _end(self, visitor: Visitor, reason: Reason) -> None:
        self._settle(visitor)
        seconds = visitor.place.seconds
        self._events += [leave(visitor.stays, name, seconds, visitor.id) for name in list(visitor.stays)]
        self._events.append(TrackEnded(seconds, visitor.id, seconds - visitor.since, reason))

    def _settle(self, visitor: Visitor) -> None:
        """Someone who was last seen just past a line, or leaving the picture just short of one, has crossed it."""
        if visitor.passages:
            self._cross(visitor, visitor.place.at_edge(visitor.box, visitor.velocity, self._size))
        for gate, passage in zip(self._gates, visitor.passages, strict=False):
            if crossing := gate.settle(passage, visitor.id):
                self._count(crossing)

    def _forget_ways(self) -> None:
        for visitor in self._visitors.values():
            visitor.passages = []
        self._unbroken_since = math.inf

    def _count(self, crossing: LineCrossed) -> None:
        self.totals.add(crossing, into_room=self.layout.leads_into_room(crossing.line))
        self._events.append(crossing)

    def _take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events
