"""Applies the page's changes to the text of a config, and keeps its comments and everything else."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from edge_tracker.counting import Point
from edge_tracker.setup.form import KINDS, Edit, Kind, NewLogin

DOOMED = "deleted-on-the-set-up-page"
HEADER_OF_DOOMED = re.compile(rf"^[ \t]*\[{DOOMED}\].*\n?", re.MULTILINE)


def edited(text: str, edit: Edit) -> str:
    ending = "" if text.endswith("\n") or not text else "\n"  # or a new key may join the last line
    document: Any = tomlkit.parse(text + ending)
    if edit.after.name != edit.before.name:
        _set(document, "name", edit.after.name or None)
    if edit.after.shape != edit.before.shape:
        _set(document, "shape", edit.after.shape)
    if camera := edit.camera:
        _connect(document.setdefault("camera", {}), camera, source=camera.source.strip())
    if broker := edit.broker:
        _connect(document.setdefault("mqtt", {}), broker, host=broker.host.strip(), port=broker.port)
    if edit.after.rotate != edit.before.rotate:
        _set(document.setdefault("camera", {}), "rotate", edit.after.rotate)
    _follow_renamed_lines(document.get("room", {}), edit)
    additions = [(kind, *addition) for kind in KINDS for addition in _change(document, kind, edit)]
    text = HEADER_OF_DOOMED.sub("", document.as_string()).removesuffix(ending)
    for kind, name, values in additions:
        text = _with_added(text, kind, name, values)
    return text


def _set(section: Any, key: str, value: object) -> None:
    """A new key goes after the last one, since the comments below that are about what comes next."""
    if value is None:
        section.pop(key, None)
        return
    body = section.value.body if _has_header(section) else []
    end = max((index + 1 for index, (name, _) in enumerate(body) if name), default=0)
    comments, body[end:] = body[end:], []
    section[key] = value
    body += comments


def _connect(section: Any, login: NewLogin, **place: object) -> None:
    """The old login goes, and with it the password file's part: no password is sent to an address it was not for."""
    password = login.password if login.username or login.password else None
    for key, value in (place | {"username": login.username or None, "password": password}).items():
        _set(section, key, value)


def _follow_renamed_lines(room: Any, edit: Edit) -> None:
    names: dict[str | None, str | None] = {old.name: None for old in edit.before.markings if old.kind == "lines"}
    names |= {new.saved_as: new.name for new in edit.after.markings if new.kind == "lines"}
    listed = [_normal(name) for name in room.get("lines", ())]
    if (renamed := [new for name in listed if (new := names.get(name, name))]) != listed:
        room["lines"] = renamed


def _change(document: Any, kind: Kind, edit: Edit) -> list[tuple[str, dict[str, Any]]]:
    """Move, rename and delete in place. Return what has yet to be added."""
    keys = {_normal(key): key for key in document.get(kind, ())}
    before = {old.name: old for old in edit.before.markings if old.kind == kind and old.name in keys}
    after = [new for new in edit.after.markings if new.kind == kind]
    additions: list[tuple[str, dict[str, Any]]] = []
    for new in after:
        if not (old := before.pop(new.saved_as or "", None)):
            additions.append((new.name, {"points": [list(point) for point in new.points]}))
            continue
        table = document[kind][keys[old.name]]
        if new.points != old.points:
            _move(table, new.points)
        if new.name != old.name and _has_header(table):
            table.display_name = f"{kind}.{tomlkit.key(new.name).as_string()}"
        elif new.name != old.name:
            additions.append((new.name, table.unwrap()))
            del document[kind][keys[old.name]]
    for name in before:
        # To tomlkit, the comments above the next header belong to this table, so it is emptied and not removed.
        if _has_header(table := document[kind][keys[name]]):
            for key in list(table):
                del table[key]
            table.display_name = DOOMED
        else:
            del document[kind][keys[name]]
    return additions


def _move(table: Any, points: list[Point]) -> None:
    if len(points) != len(table["points"]):
        table["points"] = [list(point) for point in points]
        return
    for index, point in enumerate(points):  # one by one, which keeps the comments between them
        table["points"][index] = list(point)


def _with_added(text: str, kind: Kind, name: str, values: dict[str, Any]) -> str:
    document: Any = tomlkit.parse(text)
    if isinstance(document.get(kind), InlineTable):
        document[kind].append(name, values)
        return str(document.as_string())
    return f"{text.rstrip()}\n\n{tomlkit.dumps({kind: {name: values}})}".lstrip("\n")


def _has_header(table: Any) -> bool:
    return bool(getattr(table, "display_name", None))


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)
