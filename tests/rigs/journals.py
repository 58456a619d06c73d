"""Reading a state folder as `edge-tracker history` does."""

import csv
import io
from contextlib import closing

from edge_tracker.history import database
from edge_tracker.history.export import write_counts, write_events
from edge_tracker.history.queries import History
from edge_tracker.history.record import Record


def record(folder, name=database.JOURNAL):
    with closing(database.open_to_read(folder / name)) as journal:
        return Record.decode(database.read_fields(journal))


def counts(folder, unit="day", since=None, until=None):
    with History(folder) as history:
        write_counts(history, out := io.StringIO(), unit, since, until)
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def entries(folder, *types):
    with History(folder) as history:
        write_events(history, out := io.StringIO(), None, None)
    return [row for row in csv.DictReader(io.StringIO(out.getvalue())) if row["type"] in types or not types]


def crossings(folder, unit="day"):
    """From each period's start, and line, to its in and out."""
    rows = (row for row in counts(folder, unit) if row["in"] and (row["in"], row["out"]) != ("0", "0"))
    return {
        (row["start"][: 10 if unit == "day" else 16], row["name"]): (int(row["in"]), int(row["out"])) for row in rows
    }
