"""People tracks, occupancy and counts from one camera."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge_tracker.errors import InputError
    from edge_tracker.frame import Frame
    from edge_tracker.tracking.track import Box, Track
    from edge_tracker.tracking.tracker import Tracker

__version__ = "0.1.0"
__all__ = ["Box", "Frame", "InputError", "Track", "Tracker"]

_HOMES = {
    "Box": "tracking.track",
    "Frame": "frame",
    "InputError": "errors",
    "Track": "tracking.track",
    "Tracker": "tracking.tracker",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `edge-tracker --help` does not wait for numpy and OpenCV.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
