"""The part of the config that the page edits, in the form that it exchanges with the server."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, FiniteFloat

from edge_tracker.config import MOST_LINES, MOST_MASKS, MOST_ZONES
from edge_tracker.counting import Point

Kind = Literal["lines", "zones", "ignore"]
KINDS: tuple[Kind, ...] = ("lines", "zones", "ignore")

PLAIN_KEYS = {
    "name": ("name",),
    "shape": ("shape",),
    "rotate": ("camera", "rotate"),
    "capacity": ("room", "capacity"),
    "others": ("room", "others"),
}
"""The fields of `Settings` that stand for one key each, and that key's place in the config."""


class Marking(BaseModel):
    """A line, a zone or an ignore mask."""

    kind: Kind
    name: str
    points: list[tuple[FiniteFloat, FiniteFloat]]
    """In the picture before it is turned, so that they fit whichever `rotate` is saved with them."""
    in_room: bool = False


class Login(BaseModel):
    username: str = ""
    password: str = ""
    """It only ever goes from the page to the server."""
    seal: str = ""
    """Stands for what the file holds and the page may not see, so that a change to that is noticed."""


class Camera(Login):
    source: str = ""
    """Empty unless it was typed on the page, since it may hold a password."""


class Broker(Login):
    host: str = ""
    port: int | None = None
    tls: bool | None = None
    ca_file: str = ""


class Settings(BaseModel):
    """None stands for a key that is left out."""

    name: str | None = None
    shape: str = "upright"
    rotate: int = 0
    camera: Camera = Camera()
    broker: Broker = Broker()
    capacity: int | None = None
    others: list[str] | None = None
    """After `broker`, which it needs: changes are tried in this order."""
    markings: dict[Annotated[str, Field(pattern="^m[0-9a-f]{1,32}$")], Marking] = Field(
        default={}, max_length=2 * (MOST_LINES + MOST_ZONES + MOST_MASKS)
    )
    """By an id that lasts while the page is open, whatever the name."""

    @property
    def parts(self) -> dict[str, Any]:
        """All that can change, clash or be refused by itself."""
        return {name: value for name, value in self if name != "markings"} | self.markings

    @classmethod
    def of_parts(cls, parts: dict[str, Any]) -> Self:
        markings = {key: part for key, part in parts.items() if isinstance(part, Marking)}
        return cls(markings=markings, **{key: part for key, part in parts.items() if key not in markings})


class Edit(BaseModel):
    """With what the page started from, so that its changes can be told from those made elsewhere."""

    before: Settings
    after: Settings

    @property
    def changes(self) -> list[str]:
        before, after = self.before.parts, self.after.parts
        return [key for key in before | after if before.get(key) != after.get(key)]


def turned(points: Iterable[Point], degrees: int) -> list[Point]:
    """Where points lie once the picture has turned clockwise."""
    for _ in range(degrees // 90 % 4):
        points = [(round(1 - y, 9), x) for x, y in points]
    return list(points)
