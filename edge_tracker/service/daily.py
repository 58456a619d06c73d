"""The daily reset of the room count."""

from __future__ import annotations

from datetime import datetime, time, timedelta

from edge_tracker.service.store import Record


def reset_if_due(record: Record, reset_at: time | None, now: datetime) -> None:
    """Going by dates, a reset runs once however the clock steps, and one missed while switched off runs late."""
    if reset_at is None:
        record.last_reset = None
        return
    due = (now - timedelta(days=now.time() < reset_at)).date().isoformat()
    if record.last_reset is None:
        record.last_reset = due
    elif due > record.last_reset:
        record.last_reset, record.totals.room = due, 0
