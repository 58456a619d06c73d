"""The lines and zones that have a history. Counts are filed by a place's id, so they follow when its name changes."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from edge_tracker.counting import Layout, Totals

ROOM, VIEW = 0, 1
"""The ids of the room count and of the whole picture."""

Kind = Literal["line", "zone", "view"]


@dataclass(slots=True)
class Place:
    id: int
    kind: Kind
    names: list[str]
    """Its former names, then its present one."""
    outline: int = 0
    """A checksum of its points."""
    current: bool = False
    """It is in the layout. One that is not keeps its counts, in case it comes back."""
    into_room: bool = False

    @property
    def name(self) -> str:
        return self.names[-1]


def follow(places: list[Place], totals: Totals, layout: Layout) -> list[tuple[Kind, str, str]]:
    """Bring `places` and the names in `totals` up to date with a layout. Return what was renamed, from and to."""
    known = {place.name for place in places if place.kind == "line"}
    for name in [name for name in totals.lines if name not in known]:
        places.append(Place(_next_id(places), "line", [name]))
    before = {place.id: place.name for place in places}
    wanted = _places_of(layout)
    matches = _match(wanted, places)
    for place in places:
        place.current = False
    for index, new in enumerate(wanted):
        if old := matches.get(index):
            old.names, old.outline, old.current, old.into_room = new.names, new.outline, True, new.into_room
        else:
            new.id = _next_id(places)
            places.append(new)
    _make_way(places)
    lines = {before[place.id]: place.name for place in places if place.kind == "line" and place.id in before}
    totals.lines = {lines[name]: counts for name, counts in totals.lines.items()}
    return [
        (place.kind, before[place.id], place.name) for place in places if before.get(place.id, place.name) != place.name
    ]


def _places_of(layout: Layout) -> list[Place]:
    places = []
    for name, line in layout.lines.items():
        into_room = layout.leads_into_room(name)
        places.append(Place(0, "line", [*line.former_names, name], _checksum(line.points), True, into_room))
    for name, zone in layout.zones.items():
        places.append(Place(0, "zone", [*zone.former_names, name], _checksum(zone.points), True))
    return places


def _match(wanted: list[Place], places: list[Place]) -> dict[int, Place]:
    """For each index into `wanted`, the place that it continues."""
    rules: list[Callable[[Place, Place], bool]] = [
        # First, or two lines that swapped names would swap again at every start.
        lambda new, old: len(new.names) > 1 and new.names == old.names,
        lambda new, old: old.names == new.names[: len(old.names)] != new.names and old.current,
        lambda new, old: old.name == new.name and old.current,
        lambda new, old: old.name in new.names[:-1],
        lambda new, old: old.name == new.name,
        lambda new, old: old.outline == new.outline and old.current,
    ]
    matches: dict[int, Place] = {}
    free = list(places)
    for rule in rules:
        for index, new in enumerate(wanted):
            if index not in matches and (found := [old for old in free if old.kind == new.kind and rule(new, old)]):
                matches[index] = max(found, key=lambda old: len(old.names))
                free.remove(matches[index])
    return matches


def _make_way(places: list[Place]) -> None:
    """A place that is gone gives up its name to the one that has taken it."""
    taken = {(place.kind, place.name) for place in places if place.current}
    for place in places:
        if not place.current and (place.kind, place.name) in taken:
            place.names = [f"{place.name} (removed, {place.id})"]


def _next_id(places: list[Place]) -> int:
    return max((place.id for place in places), default=VIEW) + 1


def _checksum(points: object) -> int:
    return zlib.crc32(repr(points).encode())
