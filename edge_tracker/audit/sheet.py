"""Reading a person's count, as a spreadsheet saves it."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from edge_tracker.audit.crossings import DIRECTIONS, Crossing
from edge_tracker.errors import InputError

MOST_CHARACTERS = 1_000_000
LAST_HEADER_ROW = 20
COLUMNS = "seconds", "line", "direction"
TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):(?=[0-5]\d(?!\d)))?(\d{1,9}(?:[.,]\d*)?|[.,]\d+) ?s?", re.ASCII)


def read_counts(path: Path, lines: Collection[str]) -> dict[int, Crossing]:
    """The crossings, by the number of their row."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_CHARACTERS + 1)
        if len(text) > MOST_CHARACTERS:
            raise ValueError("it is larger than 1 MB")
        return dict(_crossings(text.split("\n"), lines))
    except OSError as error:
        raise InputError(f"counts {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f'counts {path}: it is not UTF-8 text; save it as "CSV UTF-8"') from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"counts {path}: {error}") from None


def _crossings(rows: list[str], lines: Collection[str]) -> Iterator[tuple[int, Crossing]]:
    above, delimiter, header = _find_header(rows)
    for column in COLUMNS:
        if header.count(column) > 1:
            raise ValueError(f"two columns are called {column}")
    if "line" not in header and len(lines) > 1:
        raise ValueError("the config has several lines, so it needs a column called line")
    reader = csv.reader((f"{row}\n" for row in rows[above:]), delimiter=delimiter, skipinitialspace=True, strict=True)
    for number, row in enumerate(reader, above + 1):
        cells = [_folded(cell) for cell in row]
        if not any(cells) or cells == header or cells[0].startswith("# "):
            continue
        try:
            if any(cell.isdigit() for cell in cells[len(header) :]):
                raise ValueError("it has more cells than the header; write decimals with a point")
            yield number, _crossing(dict(zip(header, row, strict=False)), lines)
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None


def _find_header(rows: list[str]) -> tuple[int, str, list[str]]:
    """Its row's number, the delimiter and the names. A title may stand above it."""
    for number, row in enumerate(rows[:LAST_HEADER_ROW], 1):
        for delimiter in ",;\t|":
            names = [_folded(cell) for cell in next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))]
            if "seconds" in names and "direction" in names:
                return number, delimiter, names
    raise ValueError(f"it needs a header row with the columns {', '.join(COLUMNS)}")


def _crossing(cells: dict[str, str], lines: Collection[str]) -> Crossing:
    seconds, name, typed = _seconds(cells.get("seconds", "")), cells.get("line", "").strip(), cells.get("direction", "")
    meant = [name] if name in lines else [line for line in lines if not name or _folded(line) == _folded(name)]
    if len(meant) != 1:
        raise ValueError(f"the line must be one of the config's ({', '.join(lines)}), not {name!r:.40}")
    for direction in DIRECTIONS:
        if _folded(typed) == direction:
            return Crossing(seconds, meant[0], direction)
    raise ValueError(f"the direction must be in or out, not {typed!r:.40}")


def _seconds(typed: str) -> float:
    if not (match := TIME.fullmatch(text := _folded(typed))):
        raise ValueError(f"give the time from the start of the video, such as 83, 83.5 or 1:23, not {typed!r:.40}")
    if re.fullmatch(r"[1-9]\d?,\d{3}", text):
        raise ValueError(
            f"{text} could be thousands or decimals; write {text.replace(',', '')} or {text.replace(',', '.')}"
        )
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def _folded(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
