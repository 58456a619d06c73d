"""Opening whatever `track` is given."""

from __future__ import annotations

from pathlib import Path

from edge_tracker.errors import InputError
from edge_tracker.sources.images import NUMBER_FIELD, ImageSequence
from edge_tracker.sources.video import VideoFile

FPS_LIMITS = 0.01, 1000


def open_recording(path: Path, *, rotate: int = 0, fps: float | None = None) -> VideoFile | ImageSequence:
    """A video, a folder of images, a MOTChallenge sequence or a pattern like `%06d.jpg`. `fps` overrules its rate."""
    if fps is not None and not FPS_LIMITS[0] <= fps <= FPS_LIMITS[1]:
        raise InputError(f"--fps must be from {FPS_LIMITS[0]} to {FPS_LIMITS[1]}, not {fps:g}")
    images = path.is_dir() or (NUMBER_FIELD.search(path.name) and not path.exists())
    return (ImageSequence if images else VideoFile)(path, rotate=rotate, fps=fps)
