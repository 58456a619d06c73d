"""Joining a page's changes with those that another tab or an editor has saved meanwhile."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from operator import attrgetter

from edge_tracker.setup.form import Edit, Marking, Settings


def identified(markings: Sequence[Marking], edit: Edit) -> dict[str, Marking]:
    """The file's markings, under the ids by which a page knows them."""
    ids: dict[int, str] = {}
    for known, traits in [
        (edit.before, attrgetter("kind", "name", "points")),
        (edit.after, attrgetter("kind", "name", "points")),  # saved, though the answer was lost
        (edit.before, attrgetter("kind", "name")),  # moved
        (edit.before, attrgetter("kind", "points")),  # renamed
    ]:
        for key, old in known.markings.items():
            alike = (index for index, new in enumerate(markings) if index not in ids and traits(new) == traits(old))
            if key not in ids.values() and (index := next(alike, None)) is not None:
                ids[index] = key
    return {ids.get(index) or _new_id(marking, edit): marking for index, marking in enumerate(markings)}


def merged(edit: Edit, saved: Settings) -> tuple[Settings, list[str]]:
    """What is saved now with the page's changes made to it, and the parts that both have changed."""
    before, mine, theirs, changes = edit.before.parts, edit.after.parts, saved.parts, edit.changes
    sides = {key: mine if key in changes else theirs for key in mine | theirs}
    clashes = [key for key in changes if theirs.get(key) not in (before.get(key), mine.get(key))]
    return Settings.of_parts({key: side[key] for key, side in sides.items() if key in side}), clashes


def _new_id(marking: Marking, edit: Edit) -> str:
    """The same at every request until the page has learnt it, and none that the page has already."""
    return "m" + hashlib.sha256(repr((marking.kind, marking.name, *edit.before.markings)).encode()).hexdigest()[:16]
