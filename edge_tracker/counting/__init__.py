"""Tracks in, events and counts out. Nothing here reads a clock, so a replay gives equal events."""

from edge_tracker.counting.counter import Counter
from edge_tracker.counting.events import Event, LineCrossed, TrackEnded, TrackStarted, ZoneEntered, ZoneLeft
from edge_tracker.counting.layout import Anchor, Layout, Line, Point, Zone
from edge_tracker.counting.totals import Totals

__all__ = [
    "Anchor",
    "Counter",
    "Event",
    "Layout",
    "Line",
    "LineCrossed",
    "Point",
    "Totals",
    "TrackEnded",
    "TrackStarted",
    "Zone",
    "ZoneEntered",
    "ZoneLeft",
]
