"""Between the page's settings and a config's plain values."""

from __future__ import annotations

import hmac
import os
import unicodedata
from typing import Any

from edge_tracker.config import Config
from edge_tracker.errors import InputError
from edge_tracker.setup.form import KINDS, PLAIN_KEYS, Broker, Camera, Edit, Kind, Login, Marking, Settings, turned
from edge_tracker.setup.merging import identified
from edge_tracker.setup.toml_text import KeyPath, Values

SEAL_KEY = os.urandom(32)


class Editor:
    """One reading of the config, as the page with this edit sees it."""

    def __init__(self, values: Values, config: Config, edit: Edit) -> None:
        self._values, self._config = values, config
        camera, room = config.camera, config.room.lines
        markings = [
            Marking(
                kind=kind,
                name=name,
                points=turned(section.points, -camera.rotate),
                in_room=kind == "lines" and (room is None or name in room),
            )
            for kind in KINDS
            for name, section in getattr(config, kind).items()
        ]
        self.saved = Settings(
            **{field: value for field, path in PLAIN_KEYS.items() if (value := _at(values, path)) is not None},
            camera=Camera(seal=_seal(camera.source, camera.username, camera.secret)),
            broker=self._broker(),
            markings=identified(markings, edit),
        )

    def values(self, wanted: Settings) -> Values:
        """The config with these settings. Whatever they leave as it was is as it was typed."""
        values = {key: dict(value) if isinstance(value, dict) else value for key, value in self._values.items()}
        changes = {
            path: new
            for field, path in PLAIN_KEYS.items()
            if (new := getattr(wanted, field)) != getattr(self.saved, field)
        }
        if wanted.camera != self.saved.camera:
            if not wanted.camera.source.strip():
                raise InputError("give the camera's address")
            keys = {"source": wanted.camera.source.strip(), **_login(wanted.camera)}
            changes |= {("camera", key): value for key, value in keys.items()}
        if wanted.broker != self.saved.broker:
            changes |= {("mqtt", key): value for key, value in self._broker_keys(wanted.broker).items()}
        if _room(wanted) != _room(self.saved):
            changes["room", "lines"] = self._room_lines(wanted)
        for (*sections, key), value in changes.items():
            table = values.setdefault(sections[0], {}) if sections else values
            table[key] = value
            if value is None:
                del table[key]
        return values | {kind: self._sections(kind, wanted) for kind in KINDS}

    def moves(self, wanted: Settings) -> dict[KeyPath, str | None]:
        """Each saved marking's key from now on, or None if it is deleted."""
        return {
            (old.kind, self._key(old)): self._key(new) if (new := wanted.markings.get(key)) else None
            for key, old in self.saved.markings.items()
        }

    def _broker(self) -> Broker:
        if not (mqtt := self._config.mqtt):
            return Broker()
        typed = {
            key: value for key, value in self._values["mqtt"].items() if key in ("port", "tls", "ca_file", "username")
        }
        return Broker(host=mqtt.host, seal=_seal(mqtt.secret), **typed)

    def _broker_keys(self, broker: Broker) -> Values:
        if not broker.host.strip():
            raise InputError("give the broker's name or address")
        keys = {"host": broker.host.strip(), "port": broker.port, "tls": broker.tls, "ca_file": broker.ca_file or None}
        if (old := self._config.mqtt) and old.secret and broker.username == old.username:
            if not broker.password:
                raise InputError("type the password again: a saved one is only sent where it was saved for")
            if broker.password == old.secret:
                return keys  # it may be in a file of its own
        return keys | _login(broker)

    def _room_lines(self, wanted: Settings) -> list[str] | None:
        """None means every line, also those that are added later."""
        lines, listed = _room(wanted), self._config.room.lines
        if not lines or (listed is None and all(lines.values())):
            return None
        inside = [name for name, in_room in lines.items() if in_room]
        return [name for name in listed or () if name in inside] + [
            name for name in inside if name not in (listed or ())
        ]

    def _sections(self, kind: Kind, wanted: Settings) -> Values:
        sections: Values = {}
        for key, new in wanted.markings.items():
            if new.kind != kind:
                continue
            if self._key(new) in sections:
                raise InputError(f"the name {new.name} is used twice")
            old = self.saved.markings.get(key)
            section = sections[self._key(new)] = dict(self._values[old.kind][self._key(old)]) if old else {}
            if not old or (old.points, self.saved.rotate) != (new.points, wanted.rotate):
                section["points"] = [list(point) for point in turned(new.points, wanted.rotate)]
            if old and kind != "ignore" and old.name != _normal(new.name):  # so that totals and history follow
                section["former_names"] = [*section.get("former_names", ()), old.name]
        return sections

    def _key(self, marking: Marking) -> str:
        """Its name as the file spells it, since an accent can be typed in two ways."""
        name = _normal(marking.name)
        return next((key for key in self._values.get(marking.kind, ()) if _normal(key) == name), name)


def _login(login: Login) -> Values:
    """An empty password stands in the way of the password file, which was for another address."""
    return {
        "username": login.username or None,
        "password": login.password if login.username or login.password else None,
    }


def _room(settings: Settings) -> dict[str, bool]:
    return {_normal(line.name): line.in_room for line in settings.markings.values() if line.kind == "lines"}


def _at(values: Values, path: KeyPath) -> Any:
    return _at(values.get(path[0], {}), path[1:]) if path[1:] else values.get(path[0])


def _seal(*secrets: str | None) -> str:
    return hmac.digest(SEAL_KEY, repr(secrets).encode(), "sha256").hex()[:16] if any(secrets) else ""


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name)
