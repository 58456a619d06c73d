"""The kinds of value in a config, each with its checks."""

from __future__ import annotations

import datetime
import itertools
import math
import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationInfo

from edge_tracker.counting import Anchor, Point

LONGEST_NAME, LONGEST_TEXT, MOST_POINTS = 64, 2048, 64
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


def _door(text: str) -> str:
    device, slash, line = text.partition("/")
    if not (slash and device.strip() and line.strip()):
        raise ValueError(f"{text[:LONGEST_NAME]!r} must be a device's name and its line's, such as \"back/door\"")
    return f"{_topic_level(_name(device.strip()))}/{_name(line.strip())}"


def _topic_prefix(text: str) -> str:
    levels = text.strip().removesuffix("/").split("/")
    if not all(levels) or levels[0].startswith("$") or levels[0] == "edge-tracker":
        raise ValueError('give the start of a topic, as Home Assistant has it, such as "homeassistant"')
    return "/".join(_topic_level(_name(level)) for level in levels)


def _point(point: object) -> Point:
    if not isinstance(point, list | tuple) or len(point) != 2 or {type(share) for share in point} - {int, float}:
        raise ValueError("a point is two numbers, [x, y]")
    if not all(0 <= share <= 1 for share in point):
        raise ValueError(f"{point} is outside the picture; points are shares of its width and height, from 0 to 1")
    return point[0], point[1]


def _has_area(points: list[Point]) -> list[Point]:
    (x0, y0), (x1, y1) = points[0], max(points, key=lambda point: math.dist(point, points[0]))
    if all(abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) < SMALLEST_EXTENT**2 for x, y in points):
        raise ValueError("they enclose no area")
    return points


def _on_the_edge(ends: tuple[Point, Point]) -> bool:
    return any(max(shares) < SMALLEST_EXTENT or min(shares) > 1 - SMALLEST_EXTENT for shares in zip(*ends, strict=True))


def _can_be_crossed(points: list[Point]) -> list[Point]:
    if all(math.dist(points[0], point) < SMALLEST_EXTENT for point in points):
        raise ValueError("the line's two ends are in the same place")
    if all(_on_the_edge(part) for part in itertools.pairwise(points)):
        raise ValueError("the line lies on the edge of the picture, so nobody can be seen beyond it; move it inwards")
    return points


def _host(text: str) -> str:
    if text.count(":") == 1 or not re.fullmatch(r"[\w.:%-]{1,253}", text):
        raise ValueError("give only the broker's name or IP address; port, username and password have their own keys")
    return text


def _quoted(value: object) -> object:
    if not isinstance(value, str):
        raise ValueError("put it in quotes")
    return value


def _time_of_day(value: object) -> object:
    if value == "never":
        return None
    try:
        return value if isinstance(value, datetime.time) else datetime.datetime.strptime(str(value), "%H:%M").time()
    except ValueError:
        raise ValueError('give a local time of day, such as "03:00", or "never"') from None


def beside_config(path: str, info: ValidationInfo) -> str:
    return str(((info.context or Path()) / os.path.expanduser(path)).absolute())  # noqa: PTH111 (Path's raises)


Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, Field(min_length=1, max_length=LONGEST_TEXT, pattern=r"^[^\x00-\x1f]*$")]
Spot = Annotated[Point, BeforeValidator(_point)]
Outline = Annotated[list[Spot], Field(min_length=3, max_length=MOST_POINTS), AfterValidator(_has_area)]
Delay = Annotated[float, Field(ge=0, le=86_400)]
AnchorName = Annotated[Anchor, BeforeValidator(lambda value: "centre" if value == "center" else value)]
DeviceName = Annotated[Name, AfterValidator(_topic_level)]
Door = Annotated[str, AfterValidator(_door)]
Polyline = Annotated[list[Spot], Field(min_length=2, max_length=MOST_POINTS), AfterValidator(_can_be_crossed)]
FileName = Annotated[Text, AfterValidator(beside_config)]
Host = Annotated[Text, AfterValidator(_host)]
Password = Annotated[SecretStr, Field(max_length=LONGEST_TEXT), BeforeValidator(_quoted)]
TopicPrefix = Annotated[Text, AfterValidator(_topic_prefix)]
TimeOfDay = Annotated[datetime.time | None, BeforeValidator(_time_of_day)]
