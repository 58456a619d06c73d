"""People tracks, occupancy and counts from one camera."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge_tracker.config import load_config
    from edge_tracker.counting import (
        Event,
        Layout,
        Line,
        LineCrossed,
        TrackEnded,
        TrackStarted,
        Zone,
        ZoneEntered,
        ZoneLeft,
    )
    from edge_tracker.detections import as_detections
    from edge_tracker.errors import InputError
    from edge_tracker.frame import Frame
    from edge_tracker.pipeline import Pipeline
    from edge_tracker.tracking.track import Box, Track
    from edge_tracker.tracking.tracker import Tracker

__version__ = "0.1.0"
__all__ = [
    "Box",
    "Event",
    "Frame",
    "InputError",
    "Layout",
    "Line",
    "LineCrossed",
    "Pipeline",
    "Track",
    "TrackEnded",
    "TrackStarted",
    "Tracker",
    "Zone",
    "ZoneEntered",
    "ZoneLeft",
    "as_detections",
    "load_config",
]

_HOMES = {
    "Box": "tracking.track",
    "Event": "counting",
    "Frame": "frame",
    "InputError": "errors",
    "Layout": "counting",
    "Line": "counting",
    "LineCrossed": "counting",
    "Pipeline": "pipeline",
    "Track": "tracking.track",
    "TrackEnded": "counting",
    "TrackStarted": "counting",
    "Tracker": "tracking.tracker",
    "Zone": "counting",
    "ZoneEntered": "counting",
    "ZoneLeft": "counting",
    "as_detections": "detections",
    "load_config": "config",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `edge-tracker --help` does not wait for numpy and OpenCV.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
