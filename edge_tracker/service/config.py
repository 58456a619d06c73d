"""The config file. docs/configuration.md describes every key."""

from __future__ import annotations

import datetime
import difflib
import math
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from edge_tracker.counting import Anchor, Layout, Line, Point, Zone
from edge_tracker.counting.layout import CLEAR_AFTER_SECONDS
from edge_tracker.errors import InputError
from edge_tracker.tracking.shapes import BUILT_IN

MOST_BYTES = 256 << 10
MOST_ZONES, MOST_LINES, MOST_MASKS, MOST_POINTS = 64, 16, 32, 64
LONGEST_NAME = 64
SMALLEST_EXTENT = 0.01
"""Of the picture: how long a line, how wide an area and how far from the edge a line must be."""


def _name(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if not 1 <= len(text) <= LONGEST_NAME:
        raise ValueError(f"a name must have 1 to {LONGEST_NAME} characters")
    if text != text.strip() or any(unicodedata.category(letter) in ("Cc", "Cs", "Cn", "Zl", "Zp") for letter in text):
        raise ValueError("a name must not hold control characters, nor start or end with a space")
    return text


def _topic_level(text: str) -> str:
    if set(text) & set("/+#"):
        raise ValueError("it becomes part of MQTT topics, so it must not hold /, + or #")
    return text


def _point(point: list[float]) -> Point:
    if len(point) != 2:
        raise ValueError("a point is two numbers, [x, y]")
    if not all(0 <= share <= 1 for share in point):
        raise ValueError(f"{point} is outside the picture; points are shares of its width and height, from 0 to 1")
    return point[0], point[1]


def _has_area(points: list[Point]) -> list[Point]:
    (x0, y0), (x1, y1) = points[0], max(points, key=lambda point: math.dist(point, points[0]))
    if all(abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) < SMALLEST_EXTENT**2 for x, y in points):
        raise ValueError("they enclose no area")
    return points


def _can_be_crossed(points: list[Point]) -> list[Point]:
    if math.dist(*points) < SMALLEST_EXTENT:
        raise ValueError("the line's two ends are in the same place")
    if any(max(shares) < SMALLEST_EXTENT or min(shares) > 1 - SMALLEST_EXTENT for shares in zip(*points, strict=True)):
        raise ValueError("the line lies on the edge of the picture, so nobody can be seen beyond it; move it inwards")
    return points


def _beside_config(path: str, info: ValidationInfo) -> str:
    return str((info.context or Path()) / Path(path).expanduser())


Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, Field(min_length=1, max_length=2048, pattern=r"^[^\x00-\x1f]*$")]
Share = Annotated[Point, BeforeValidator(lambda value: tuple(value) if isinstance(value, list) else value)]
Spot = Annotated[Share, AfterValidator(lambda point: _point(list(point)))]
Outline = Annotated[list[Spot], Field(min_length=3, max_length=MOST_POINTS), AfterValidator(_has_area)]
Delay = Annotated[float, Field(ge=0, le=86_400)]
AnchorName = Annotated[Anchor, BeforeValidator(lambda value: "centre" if value == "center" else value)]


class Section(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, hide_input_in_errors=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, 1)
                hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key[:LONGEST_NAME]!r}; {hint}")
        return values


class CameraSection(Section):
    source: Text | None = Field(None, repr=False)
    username: Text | None = None
    password: SecretStr | None = None
    rotate: Literal[0, 90, 180, 270] = 0
    fps: float = Field(15, ge=5, le=60)

    @field_validator("source")
    @classmethod
    def _locate(cls, source: str, info: ValidationInfo) -> str:
        source = source.strip()
        return source if source == "picamera" or "://" in source else _beside_config(source, info)


class MqttSection(Section):
    host: Text = "localhost"
    port: int | None = Field(None, ge=1, le=65_535)
    username: Text | None = None
    password: SecretStr | None = None
    tls: bool = False
    ca_file: Annotated[Text, AfterValidator(_beside_config)] | None = None
    discovery: bool = True


class RoomSection(Section):
    lines: list[Name] | None = None
    reset_at: datetime.time | None = Field(None, strict=False)


class ZoneSection(Section):
    points: Outline
    anchor: AnchorName | None = None
    clear_after: Delay | None = None


class LineSection(Section):
    points: Annotated[list[Spot], Field(min_length=2, max_length=2), AfterValidator(_can_be_crossed)]
    anchor: AnchorName | None = None


class MaskSection(Section):
    points: Outline


class Config(Section):
    version: Literal[1] = 1
    name: Annotated[Name, AfterValidator(_topic_level)] | None = None
    shape: Text = "upright"
    moving_camera: bool = False
    clear_after: Delay = CLEAR_AFTER_SECONDS
    camera: CameraSection = Field(default_factory=lambda: CameraSection.model_validate({}))
    mqtt: MqttSection | None = None
    room: RoomSection = Field(default_factory=lambda: RoomSection.model_validate({}))
    zones: dict[Name, ZoneSection] = Field({}, max_length=MOST_ZONES)
    lines: dict[Name, LineSection] = Field({}, max_length=MOST_LINES)
    ignore: dict[Name, MaskSection] = Field({}, max_length=MOST_MASKS)

    @field_validator("shape")
    @classmethod
    def _locate(cls, shape: str, info: ValidationInfo) -> str:
        return shape if shape in BUILT_IN else _beside_config(shape, info)

    @model_validator(mode="after")
    def _room_lines_exist(self) -> Self:
        for name in self.room.lines or ():
            if name not in self.lines:
                raise ValueError(f"room.lines: there is no line {name!r}")
        return self

    @property
    def layout(self) -> Layout:
        return Layout(
            zones={name: Zone(zone.points, zone.anchor, zone.clear_after) for name, zone in self.zones.items()},
            lines={name: Line(line.points, line.anchor) for name, line in self.lines.items()},
            masks={name: mask.points for name, mask in self.ignore.items()},
            clear_after=self.clear_after,
            room_lines=self.room.lines,
        )


def load_config(path: Path) -> Config:
    text = read_config_text(path)
    try:
        return validate_config(tomllib.loads(text), path.parent)
    except (ValueError, RecursionError) as error:
        raise InputError(f"config {path}: {error}") from None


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
        return Config.model_validate(values, context=folder)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = ".".join(part[:LONGEST_NAME] for part in error["loc"] if isinstance(part, str) and part != "[key]")
        cause = error["msg"].removeprefix("Value error, ")
        raise InputError(f"{key}: {cause}" if key else cause) from None
