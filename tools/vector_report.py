"""Reads GCC's report of vectorised loops back to the lines of cython_src/."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

MARK = "# vectorised"
REPORTED = re.compile(r"^(\S+\.c):(\d+):\d+: optimized: +loop vectorized", re.MULTILINE)
ORIGIN = re.compile(r'\s*/\* "(?:.*/)?([^/]+\.p[xy][dxi])":(\d+)$')
"""The comment that Cython puts before the C of each statement."""

Place = tuple[str, int]
"""A file's name and a line in it."""


def marked_loops(sources: Path) -> set[Place]:
    return {
        (source.name, number)
        for source in sources.rglob("*.p[xy][dxi]")
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if MARK in line
    }


def vectorised_loops(report: str, folder: Path) -> set[Place]:
    """`folder` is where the compiler ran."""
    return {_origins(folder / name)[int(line) - 1] for name, line in REPORTED.findall(report)}


@cache
def _origins(generated: Path) -> list[Place]:
    places, place = [], ("", 0)
    for line in generated.read_text().split("\n"):
        if origin := ORIGIN.match(line):
            place = origin[1], int(origin[2])
        places.append(place)
    return places
