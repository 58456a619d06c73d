"""The daily reset of the room count."""

from __future__ import annotations

from datetime import datetime, time, timedelta

from edge_tracker.history.record import Record


def reset_is_due(record: Record, reset_at: time | None, now: float) -> bool:
    """Whether that hour has come since the last call, in this run or an earlier one. It says so once."""
    checked, record.reset_checked = record.reset_checked, now
    if reset_at is None:
        return False
    local = datetime.fromtimestamp(now)
    due = datetime.combine((local - timedelta(days=local.time() < reset_at)).date(), reset_at)
    label = due.isoformat(timespec="minutes")
    if checked is None:  # totals.json gave only the date of the last reset
        passed = due.date().isoformat() > (record.last_reset or "9999")
    else:
        passed = datetime.fromtimestamp(checked) < due and label != record.last_reset
    if passed or checked is None:
        record.last_reset = label
    return passed
