"""Counting a recording, and keeping what is needed to show it again."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from edge_tracker.audit.crossings import Crossing
from edge_tracker.counting import Event, LineCrossed
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.tracking.track import Track


@dataclass
class Viewing:
    crossings: list[Crossing] = field(default_factory=list)
    tracks: dict[float, list[Track]] = field(default_factory=dict)
    """By the time of their frame."""
    seconds: float = 0.0
    blind_seconds: float = 0.0


def watch(frames: Iterable[Frame], pipeline: Pipeline) -> Viewing:
    viewing, events = Viewing(), list[Event]()
    for frame in frames:
        tracks, news = pipeline.step(frame)
        events += news
        if tracks:
            viewing.tracks[frame.seconds] = tracks
        if pipeline.tracker.view != "ok":
            viewing.blind_seconds += frame.seconds - viewing.seconds
        viewing.seconds = frame.seconds
    crossed = (event for event in events + pipeline.finish() if isinstance(event, LineCrossed))
    viewing.crossings = [Crossing(event.stream_seconds, event.line, event.direction) for event in crossed]
    return viewing
