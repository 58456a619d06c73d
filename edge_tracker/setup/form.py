"""The part of the config that the page edits, in the form that it exchanges with the server."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from edge_tracker.config import MOST_LINES, MOST_MASKS, MOST_ZONES, Config
from edge_tracker.config.values import Name
from edge_tracker.counting import Point

Kind = Literal["lines", "zones", "ignore"]
KINDS: tuple[Kind, ...] = ("lines", "zones", "ignore")


class Marking(BaseModel):
    """A line, a zone or an ignore mask."""

    kind: Kind
    name: Name
    saved_as: str | None = None
    """Its name in the file, if it is there."""
    points: list[Point]


class Settings(BaseModel):
    name: str
    """Empty for the default."""
    rotate: int
    shape: str
    markings: list[Marking] = Field(max_length=MOST_LINES + MOST_ZONES + MOST_MASKS)

    @classmethod
    def of(cls, config: Config) -> Self:
        markings = [
            Marking(kind=kind, name=name, saved_as=name, points=section.points)
            for kind in KINDS
            for name, section in getattr(config, kind).items()
        ]
        return cls(name=config.name or "", rotate=config.camera.rotate, shape=config.shape, markings=markings)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [(marking.kind, marking.name) for marking in self.markings]
        for kind, name in names:
            if names.count((kind, name)) > 1:
                raise ValueError(f"{kind}: the name {name} is used twice")
        return self


class NewLogin(BaseModel):
    """It only ever goes from the page to the server."""

    username: str = ""
    password: str = ""


class NewCamera(NewLogin):
    source: str


class NewBroker(NewLogin):
    host: str
    port: int | None = None


class Edit(BaseModel):
    """With what the page started from, so that whatever else has changed in the file since then is left alone."""

    before: Settings
    after: Settings
    camera: NewCamera | None = None
    broker: NewBroker | None = None
