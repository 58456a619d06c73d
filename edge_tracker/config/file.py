"""The config file. docs/configuration.md describes every key."""

from __future__ import annotations

import collections
import datetime
import difflib
import itertools
import os
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from edge_tracker.config.names import default_name
from edge_tracker.config.settings import MOST_IN_ROOM, Broker, Settings
from edge_tracker.config.values import (
    LONGEST_NAME,
    AnchorName,
    Delay,
    DeviceName,
    Door,
    FileName,
    Host,
    Name,
    Outline,
    Password,
    Polyline,
    Text,
    TimeOfDay,
    TopicPrefix,
    beside_config,
)
from edge_tracker.config.wording import plain_cause
from edge_tracker.counting import Layout, Line, Zone
from edge_tracker.counting.layout import CLEAR_AFTER_SECONDS
from edge_tracker.errors import InputError
from edge_tracker.history.retention import Retention
from edge_tracker.installed import Installed, installed_in
from edge_tracker.sources.source import ADDRESS, Source, kind_of
from edge_tracker.tracking.layers.shapes import BUILT_IN

MOST_BYTES = 256 << 10
MOST_ZONES, MOST_LINES, MOST_MASKS = 64, 16, 32
MOST_OTHERS = 512
PLAIN_PORT, TLS_PORT = 1883, 8883


class Section(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, hide_input_in_errors=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, 1)
                hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(cls.model_fields)}"
                if cls is not Config and key in Config.model_fields:
                    hint = "it belongs at the top, before the first [section]"
                raise ValueError(f"unknown key {key[:LONGEST_NAME]!r}; {hint}")
        return values


class Login(Section):
    username: Text | None = None
    password: Password | None = None

    @property
    def secret(self) -> str | None:
        return self.password.get_secret_value() if self.password else None


class CameraSection(Login):
    source: Text | None = Field(None, repr=False)
    rotate: Literal[0, 90, 180, 270] = 0
    fps: float = Field(15, ge=5, le=60)

    @field_validator("source")
    @classmethod
    def _locate(cls, source: str, info: ValidationInfo) -> str:
        kind = kind_of(source := source.strip())
        if kind == "stream" and not ADDRESS.fullmatch(source):
            raise ValueError("an address must look like rtsp://user:password@host:port/path")
        return beside_config(source, info) if kind == "file" else source


class MqttSection(Login):
    host: Host = "localhost"
    port: int | None = Field(None, ge=1, le=65_535)
    tls: bool | None = None
    ca_file: FileName | None = None
    discovery: bool = True
    discovery_prefix: TopicPrefix = "homeassistant"
    tracks_per_second: float = Field(2, ge=0, le=30)

    @property
    def broker(self) -> Broker:
        # Whoever names a certificate or the port for TLS does not mean to send a password in the clear.
        tls = bool(self.ca_file or self.port == TLS_PORT) if self.tls is None else self.tls
        return Broker(
            host=self.host,
            port=self.port or (TLS_PORT if tls else PLAIN_PORT),
            username=self.username,
            password=self.secret,
            tls=tls,
            ca_file=self.ca_file,
            discovery=self.discovery,
            discovery_prefix=self.discovery_prefix,
            tracks_per_second=self.tracks_per_second,
        )

    @model_validator(mode="after")
    def _password_has_user(self) -> Self:
        if self.password and not self.username:
            raise ValueError("a password needs a username")
        return self


class RoomSection(Section):
    lines: list[Name] | None = None
    others: list[Door] = Field([], max_length=MOST_OTHERS)
    capacity: int | None = Field(None, ge=1, le=MOST_IN_ROOM)
    reset_at: TimeOfDay = datetime.time(4)
    """A count that is too low mends itself when the room empties. One that is too high never does."""

    @field_validator("others")
    @classmethod
    def _each_once(cls, doors: list[str]) -> list[str]:
        for door, times in collections.Counter(doors).items():
            if times > 1:
                raise ValueError(f"{door!r} is listed twice")
        return doors


class HistorySection(Section):
    event_days: int = Field(Retention().event_days, ge=1, le=3660)
    megabytes: int = Field(Retention().megabytes, ge=10, le=100_000)


class ZoneSection(Section):
    points: Outline
    anchor: AnchorName | None = None
    clear_after: Delay | None = None
    former_names: list[Name] = Field([])


class LineSection(Section):
    points: Polyline
    anchor: AnchorName | None = None
    former_names: list[Name] = Field([])


class MaskSection(Section):
    points: Outline


class Config(Section):
    version: Literal[1] = 1
    name: DeviceName | None = None
    shape: Text = "upright"
    moving_camera: bool = False
    clear_after: Delay = CLEAR_AFTER_SECONDS
    camera: CameraSection = Field(default_factory=lambda: CameraSection.model_validate({}))
    mqtt: MqttSection | None = None
    room: RoomSection = Field(default_factory=lambda: RoomSection.model_validate({}))
    history: HistorySection = Field(default_factory=lambda: HistorySection.model_validate({}))
    zones: dict[Name, ZoneSection] = Field({}, max_length=MOST_ZONES)
    lines: dict[Name, LineSection] = Field({}, max_length=MOST_LINES)
    ignore: dict[Name, MaskSection] = Field({}, max_length=MOST_MASKS)
    _camera: Installed | None = PrivateAttr()

    def model_post_init(self, folder: Path | None, /) -> None:
        self._camera = installed_in(folder) if folder else None

    @model_validator(mode="before")
    @classmethod
    def _vehicles_stay_overnight(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("shape") == "vehicle" and isinstance(values.get("room", {}), dict):
            return values | {"room": {"reset_at": "never"} | values.get("room", {})}
        return values

    @field_validator("shape")
    @classmethod
    def _locate(cls, shape: str, info: ValidationInfo) -> str:
        return shape if shape in BUILT_IN else beside_config(shape, info)

    @field_validator("zones", "lines", "ignore", mode="before")
    @classmethod
    def _names_differ(cls, named: Any) -> Any:
        """An accent can be typed in two ways that look the same."""
        names = sorted(unicodedata.normalize("NFC", name) for name in named) if isinstance(named, dict) else []
        for name, following in itertools.pairwise(names):
            if name == following:
                raise ValueError(f"two have the name {name!r}")
        return named

    @model_validator(mode="after")
    def _room_lines_exist(self) -> Self:
        for name in self.room.lines or ():
            if name not in self.lines:
                raise ValueError(f"room.lines: there is no line {name!r}")
        return self

    @model_validator(mode="after")
    def _others_can_be_heard(self) -> Self:
        if self.room.others and not self.mqtt:
            raise ValueError("room.others: they are heard through a broker, and there is none under [mqtt]")
        if self.room.others and self.device_name in {door.partition("/")[0] for door in self.room.others}:
            raise ValueError(f"room.others: {self.device_name!r} is this device, whose own lines go in room.lines")
        return self

    @property
    def device_name(self) -> str:
        return self.name or default_name(self._camera)

    @property
    def source(self) -> Source:
        camera = self.camera
        if camera.source is None:
            raise InputError('the config names no camera: add [camera] with source = "picamera", a device or a URL')
        return Source(camera.source, camera.username, camera.secret, camera.rotate, camera.fps)

    @property
    def settings(self) -> Settings:
        return Settings(
            name=self.device_name,
            source=self.source,
            shape=self.shape,
            moving_camera=self.moving_camera,
            layout=self.layout,
            reset_at=self.room.reset_at,
            others=tuple(self.room.others),
            capacity=self.room.capacity,
            broker=self.mqtt.broker if self.mqtt else None,
            retention=self.retention,
        )

    @property
    def retention(self) -> Retention:
        return Retention(self.history.event_days, self.history.megabytes)

    @property
    def layout(self) -> Layout:
        return Layout(
            zones={
                name: Zone(zone.points, zone.anchor, zone.clear_after, tuple(zone.former_names))
                for name, zone in self.zones.items()
            },
            lines={name: Line(line.points, line.anchor, tuple(line.former_names)) for name, line in self.lines.items()},
            masks={name: mask.points for name, mask in self.ignore.items()},
            clear_after=self.clear_after,
            room_lines=self.room.lines,
        )


def load_config(path: str | Path) -> Config:
    text = read_config_text(path := Path(path))
    try:
        return validate_config(tomllib.loads(text), path.parent)
    except (ValueError, RecursionError) as error:
        hint = '; put a name with accents or spaces in quotes: [zones."my sofa"]' if "table decl" in str(error) else ""
        raise InputError(f"config {path}: {error}{hint}") from None


def read_config_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"config {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"config {path}: it is not UTF-8 text; save it as UTF-8") from None
    if len(text) > MOST_BYTES:
        raise InputError(f"config {path}: it is larger than {MOST_BYTES >> 10} kB")
    return text


def validate_config(values: Mapping[str, Any], folder: Path = Path()) -> Config:
    """Check plain values as TOML gives them. Relative paths in them start from `folder`."""
    try:
        return Config.model_validate(_with_password_files(values, folder), context=folder)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = ".".join(part[:LONGEST_NAME] for part in error["loc"] if isinstance(part, str) and part != "[key]")
        cause = plain_cause(error)
        raise InputError(f"{key}: {cause}" if key else cause) from None


def _with_password_files(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """A login without a password takes it from systemd's credentials, or from the file they are loaded from."""
    values = dict(values)
    for name in ("camera", "mqtt"):
        path = Path(os.environ.get("CREDENTIALS_DIRECTORY", folder), f"{name}_password")
        section = values.get(name)
        if isinstance(section, dict) and "username" in section and "password" not in section and path.exists():
            values[name] = section | {"password": read_config_text(path).rstrip("\n")}
    return values
