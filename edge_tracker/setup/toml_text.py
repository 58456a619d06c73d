"""Changes what a TOML text means, and leaves every line that it need not touch as it is.

To tomlkit a comment belongs to the table above it, so it is only given one statement at a time.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import tomlkit

KeyPath = tuple[str, ...]
Values = dict[str, Any]

WORD = r"""[\w-]+|"(?:\\.|[^"\\])*"|'[^']*'"""
KEY = re.compile(rf"[ \t]*(?P<header>\[)?(?:[ \t.]*(?:{WORD}))+")


@dataclass(slots=True)
class Statement:
    """A header, a key with its value, or a line with neither."""

    text: str
    table: KeyPath
    """Of the header that it stands under. A header's own is empty."""
    path: KeyPath
    """From the top of the document. It is empty for a comment."""
    is_header: bool

    def is_within(self, path: KeyPath) -> bool:
        return bool(self.path) and self.path[: len(path)] == path

    def holds(self, path: KeyPath) -> bool:
        return bool(self.path) and not self.is_header and path[: len(self.path)] == self.path


def rewritten(text: str, values: Values, moves: Mapping[KeyPath, str | None]) -> str:
    """The text, meaning `values`. `moves` renames or deletes tables first, so that their comments keep their place."""
    ending = "" if text.endswith("\n") or not text else "\n"  # or a new key may join the last line
    pieces = [_moved(statement, moves) for statement in _statements(text + ending)]
    text = ""
    for previous, piece in pairwise([None, *pieces]):
        if not (previous == "" and piece == "\n" and text.endswith("\n\n")):  # a deleted table leaves one gap, not two
            text += piece or ""
    statements = _statements(text)
    for path, value in _differences(tomllib.loads(text), values):
        if holder := next((statement for statement in statements if statement.holds(path)), None):
            holder.text = _assigned(holder, path, value)
        elif value is not None:
            _add(statements, path, value)
    return "".join(statement.text for statement in statements).removesuffix(ending)


def _statements(text: str) -> list[Statement]:
    statements: list[Statement] = []
    table: KeyPath = ()
    pending = ""
    for line in re.findall(".*\n", text):
        pending += line
        with suppress(tomllib.TOMLDecodeError):  # a value that goes on in the next line
            tomllib.loads(pending)
            key = KEY.match(pending)
            words = tuple(next(iter(tomllib.loads(f"{word} = 0"))) for word in re.findall(WORD, key[0] if key else ""))
            if key and key["header"]:
                statements.append(Statement(pending, (), table := words, is_header=True))
            else:
                statements.append(Statement(pending, table, words and table + words, is_header=False))
            pending = ""
    return statements


def _moved(statement: Statement, moves: Mapping[KeyPath, str | None]) -> str:
    text = statement.text
    for path, name in moves.items():
        if statement.is_within(path) and name != path[-1]:
            if name is None:
                return ""
            if (index := len(path) - len(statement.table) - 1) >= 0:
                word = list(re.finditer(WORD, text))[index]
                return text[: word.start()] + _key([name]) + text[word.end() :]
    return text


def _differences(old: Values, new: Values, table: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Each key to set, with None for one to delete. A table that goes is first emptied."""
    for key in old | new:
        before, after, path = old.get(key), new.get(key), (*table, key)
        if isinstance(before, dict) or isinstance(after, dict):
            yield from _differences(before or {}, after or {}, path)
            if after is None:
                yield path, None
        elif before != after:
            yield path, after


def _assigned(statement: Statement, path: KeyPath, value: Any) -> str:
    """A statement that sets this key, or an inline table round it, with the new value."""
    if value is None and path == statement.path:
        return ""
    document = tomlkit.parse(statement.text)
    table: Any = document
    *parents, key = path[len(statement.table) :]
    for parent in parents:
        if parent not in table:
            table[parent] = tomlkit.inline_table()
        table = table[parent]
    if value is None:
        table.pop(key, None)
    elif isinstance(value, list) and len(value) == len(table.get(key, ())) > 0:
        for index, item in enumerate(value):  # one by one, which keeps the comments between them
            if table[key][index] != item:
                table[key][index] = item
    else:
        table[key] = value
    return document.as_string()


def _add(statements: list[Statement], path: KeyPath, value: Any) -> None:
    """A new key goes straight after its table's last one, since the comments below are about what comes next."""
    parent = path[:-1]

    def entry(table: KeyPath) -> Statement:
        text = f"{_key(path[len(table) :])} = {tomlkit.item(value).as_string()}\n"
        return Statement(text, table, path, is_header=False)

    for index, statement in reversed(list(enumerate(statements))):
        table = statement.path if statement.is_header else statement.table
        if statement.is_within(parent) and len(table) <= len(parent):
            statements.insert(index + 1, entry(table))
            return
    if parent:
        gap = "\n" if statements and statements[-1].text.strip() else ""
        statements += [Statement(f"{gap}[{_key(parent)}]\n", (), parent, is_header=True), entry(parent)]
        return
    index = next((index for index, statement in enumerate(statements) if statement.is_header), len(statements))
    while 0 < index < len(statements) and statements[index - 1].text.strip():  # the first header's comment
        index -= 1
    statements[index:index] = [entry(()), *_statements("\n" if statements[index:] else "")]


def _key(words: KeyPath | list[str]) -> str:
    return ".".join(tomlkit.key(word).as_string() for word in words)
