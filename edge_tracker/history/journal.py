"""Writing the journal, and carrying on when the disk refuses or the file is damaged."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from edge_tracker.files import WriteError
from edge_tracker.history import database as db
from edge_tracker.history.batch import Batch, Entry
from edge_tracker.history.database import JOURNAL, SPARE, Damaged
from edge_tracker.history.migration import TOTALS
from edge_tracker.history.record import BUSY_KEYS, KEYS, Record
from edge_tracker.history.recovery import best_record, rebuild
from edge_tracker.history.retention import Retention, trim
from edge_tracker.history.spare import Spare

MOST_UNSAVED = 10_000
"""Events that wait in memory for a disk that refuses."""
CHECK_SECONDS = 1.0


class Journal:
    """Change `record` and add to `batch`, then `commit`. The caller holds the folder. Without one, all is in memory."""

    def __init__(self, folder: Path | None) -> None:
        self.batch = Batch()
        self.failure: str | None = None
        """Why the last commit failed."""
        self.damage: str | None = None
        """What was found damaged, and what was done about it."""
        self._folder, self._path = folder, Path(folder or "", JOURNAL)
        self._spare = Spare(folder / SPARE) if folder else None
        self._database = None if folder else db.create(None)
        self._fault: str | None = None
        self._saved: dict[str, str] = {}
        self.record, self._source = best_record(folder) if folder else (Record(), None)
        with self._coping():
            self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def add(self, values: Mapping[str, Any], time: float, stint: int, *, published: bool) -> None:
        """A `published` entry is an event, and takes the next number. Any other is a note."""
        entry = Entry(None, round(1000 * time), stint, db.encode(values))
        if published:
            self.record.last_number += 1
            self.batch.events.append(entry._replace(number=self.record.last_number))
        else:
            self.batch.notes.append(entry)
        if self.failure:
            self.batch.keep_newest(MOST_UNSAVED)

    def commit(self, *, durable: bool = True, whole: bool = True) -> None:
        """Write the batch and the record in one transaction. If that fails, both wait, and `failure` says why.

        Unless it is `whole`, only those parts of the record are looked at that events change.
        """
        for _ in range(2):  # once more after a repair
            with self._coping():
                self._write(self._open(), durable, KEYS if whole or self.failure else BUSY_KEYS)
                self.failure = None
            if not self._fault:
                break
        if self.failure:
            self.batch.keep_newest(MOST_UNSAVED)

    def back_up(self) -> bool:
        """Commit, and bring the spare copy nearer to date. Say whether there is more to copy."""
        self.commit(durable=False)
        if self._spare and self._database and not self.failure:
            with self._coping():
                self._spare.update(self._database, self.record, self._saved)
                return self.record.changed_since is not None
            if self._fault:
                self.commit()
                return True
        return False

    def trim(self, retention: Retention) -> bool:
        """Delete a little of what is too old or too much. Say whether there may be more."""
        if self._database and not self.failure:
            with self._coping(), db.transaction(self._database, durable=False):
                return trim(self._database, retention)
        return False

    def events_after(self, number: int, most: int) -> list[dict[str, Any]]:
        """As they are published, and in order."""
        query = "SELECT * FROM events WHERE number > ? AND json_valid(body) ORDER BY number LIMIT ?"
        events = self.select(query, (number, most), _published)
        for entry in self.batch.events:
            if len(events) >= most:
                break
            if entry.number and entry.number > number:
                events.append(_published(entry.number, *entry[1:]))
        return events

    def select(self, query: str, values: tuple[object, ...], make: Callable[..., Any] = lambda *row: row) -> list[Any]:
        """Nothing, if the file cannot be read."""
        if self._database:
            with self._coping():
                return [make(*row) for row in self._database.execute(query, values)]
            self.commit()  # repairs what was met
        if self._folder:  # a disk that cannot be written may still be read
            with suppress(Damaged, OSError), db.sorting_errors(), closing(db.open_to_read(self._path)) as database:
                return [make(*row) for row in database.execute(query, values)]
        return []

    def _write(self, database: sqlite3.Connection, durable: bool, keys: tuple[str, ...]) -> None:
        times = self.record.changed_since, self.batch.earliest_change()
        self.record.changed_since = min((time for time in times if time is not None), default=None)
        changed = {key: value for key, value in self.record.encode(keys).items() if value != self._saved.get(key)}
        if changed or self.batch:
            with db.transaction(database, durable=durable):
                db.write_fields(database, changed)
                self.batch.write(database)
            self._saved |= changed
            self.batch.clear()

    def _open(self) -> sqlite3.Connection:
        if self._database:
            return self._database
        if not self._fault and self._path.exists():
            try:
                return self._open_sound()
            except Damaged as error:
                self._fault = str(error)
        self._rebuild()
        return self._open_sound()

    def _open_sound(self) -> sqlite3.Connection:
        try:
            with db.sorting_errors():
                self._database = database = db.open_to_write(self._path)
                saved = Record.decode(db.read_fields(database))
                db.check(database, CHECK_SECONDS)
            if self._source != JOURNAL:
                # Going on would overwrite its totals with the older ones that stood in for them.
                raise OSError(None, "it could not be read at the start; restart the service")
        except BaseException:
            self._close()
            raise
        self._saved = saved.encode(KEYS)
        return database

    def _rebuild(self) -> None:
        assert self._folder
        source = self._source
        found = [name for name in (JOURNAL, SPARE, TOTALS) if (self._folder / name).exists()]
        if found and (self._fault or source != TOTALS or len(found) > 1):
            state = f"was damaged ({self._fault})" if self._fault else "is missing" if source else "was damaged"
            outcomes = {JOURNAL: "the totals are whole", None: "no copy is left, so the totals start from zero"}
            outcome = outcomes.get(source, f"the totals are those of the last good copy, {source}")
            self.damage = f"{self._folder / (JOURNAL if source else found[0])} {state}; {outcome}"
        aside = rebuild(self._folder, self.record, source)
        self._fault, self._source = None, JOURNAL
        if aside:
            self.damage = f"{self.damage}; the damaged file is kept as {aside}"

    @contextmanager
    def _coping(self) -> Iterator[None]:
        try:
            with db.sorting_errors():
                yield
        except Damaged as error:
            self._close()
            self._fault = str(error)
            self.failure = f"{self._path} is damaged ({error})"
        except OSError as error:
            self.failure = f"cannot write {self._path}: {error.strerror}"
        except WriteError as error:
            self.failure = str(error)

    def _close(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
            self._database = None
        if self._spare:
            self._spare.close()


def _published(number: int, time: int, _stint: int, body: str) -> dict[str, Any]:
    values = json.loads(body)
    return {"id": values.get("id"), "number": number, "type": values.get("type"), "time": time / 1000, **values}
