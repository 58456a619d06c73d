"""Reading totals.json, in which release 0.1 kept the totals."""

from __future__ import annotations

import json
import re
from datetime import date
from pathlib import Path

from edge_tracker.counting import Totals
from edge_tracker.errors import InputError
from edge_tracker.history.database import Damaged
from edge_tracker.history.record import Record

TOTALS, MIGRATED = "totals.json", "totals.migrated.json"
MOST_BYTES = 1 << 20


def read_totals(path: Path) -> Record:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES)
    try:
        return _decode(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise Damaged("it does not hold totals") from None


def _decode(data: bytes) -> Record:
    fields = json.loads(data)
    if _whole(fields["version"]) > 1:
        raise InputError("a later release wrote it; upgrade edge-tracker, or move the file away to start from zero")
    totals = Totals(room=_whole(fields["room"]))
    for name, counts in fields["lines"].items():
        totals.lines[name] = {"in": _whole(counts["in"]), "out": _whole(counts["out"])}
    reset = fields.get("last_reset")
    name = fields.get("name")
    return Record(
        totals=totals,
        last_reset=None if reset is None else date.fromisoformat(reset).isoformat(),
        name=None if name is None else _matching(r"[^/+#\0\ud800-\udfff]{1,64}", name),
        entities=[_matching(r"\w+-\w+", key) for key in fields.get("entities", ())],
    )


def _matching(pattern: str, text: str) -> str:
    if not re.fullmatch(pattern, text):
        raise ValueError(text)
    return text


def _whole(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(value)
    return value
