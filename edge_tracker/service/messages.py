"""The JSON that users read. docs/mqtt.md describes it."""

from __future__ import annotations

import time
from typing import Any, Literal

from edge_tracker.counting import Counter, Totals
from edge_tracker.counting.places import corners_inside
from edge_tracker.frame import Frame
from edge_tracker.history.database import encode
from edge_tracker.service.room import Room
from edge_tracker.tracking.track import Track, View

Status = View | Literal["starting", "no_camera", "stopped"]


def state_message(counter: Counter, status: Status, today: Totals, room: Room) -> str:
    """Head counts are null unless the camera sees well. Totals are always known."""
    known, layout, dwells = status == "ok", counter.layout, counter.dwell_seconds()
    zones = {
        name: {"count": counter.zone_count(name), "dwell_seconds": int(dwells.get(name, 0))}
        if known
        else {"count": None, "dwell_seconds": None}
        for name in layout.zones
    }
    return encode(
        {
            "status": status,
            "count": counter.count if known else None,
            "zones": zones,
            "lines": {name: counter.totals.of(name) for name in layout.lines},
            "today": {name: today.of(name) for name in layout.lines},
            "room": room.count,
            "room_uncertain": None if room.count is None else room.is_uncertain(status),
            "full": room.is_full(status, counter.count),
        }
    )


def tracks_message(tracks: list[Track], frame: Frame) -> str:
    times = {"time": round(time.time(), 3), "stream_seconds": round(frame.seconds, 3)}
    return encode({**times, "size": frame.size, "tracks": [_track(track, frame) for track in tracks]})


def _track(track: Track, frame: Frame) -> dict[str, Any]:
    left, top, right, bottom = map(round, corners_inside(track.box, frame.size))
    return {
        "id": track.id,
        "box": (left, top, right - left, bottom - top),
        "velocity": (round(track.velocity[0]), round(track.velocity[1])),
        "state": track.state,
        "heading": round(track.heading) % 360,
    }
