"""A few seconds of video round each disagreement."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from edge_tracker.audit.crossings import Disagreement
from edge_tracker.audit.summary import clock
from edge_tracker.audit.viewing import Viewing
from edge_tracker.counting import Layout
from edge_tracker.drawing import draw_layout
from edge_tracker.drawing.film import write_film
from edge_tracker.drawing.pen import INK, WHITE, Pen
from edge_tracker.drawing.tracks import draw_outlines
from edge_tracker.frame import Frame

REACH_SECONDS = 3.0
CAPTION_SECONDS = 1.5


def write_clips(
    frames: Iterable[Frame], fps: float, viewing: Viewing, layout: Layout, disputes: list[Disagreement], folder: Path
) -> dict[Disagreement, Path]:
    """Disagreements that follow closely share a clip, so the recording is read only once more."""
    clips, ahead = dict[Disagreement, Path](), iter(frames)
    frame = next(ahead, None)
    for group in _groups(disputes):
        start, end = group[0].crossing.seconds - REACH_SECONDS, group[-1].crossing.seconds + REACH_SECONDS
        while frame and frame.seconds < start:
            frame = next(ahead, None)
        if not frame or frame.seconds > end:  # the recording has a gap here
            continue
        path = folder / f"{clock(group[0].crossing.seconds).replace(':', 'm')[:-2]}s.mp4"
        with write_film(path, fps) as film:
            while frame and frame.seconds <= end:
                if (image := film.canvas(frame)) is not None:
                    _draw(Pen(draw_layout(image, layout)), frame, viewing, group)
                    film.add(image, frame.seconds)
                frame = next(ahead, None)
        clips |= dict.fromkeys(group, path)
    return clips


def _groups(disputes: list[Disagreement]) -> Iterator[list[Disagreement]]:
    group: list[Disagreement] = []
    for dispute in disputes:
        if group and dispute.crossing.seconds - group[-1].crossing.seconds > 2 * REACH_SECONDS:
            yield group
            group = []
        group.append(dispute)
    if group:
        yield group


def _draw(pen: Pen, frame: Frame, viewing: Viewing, group: list[Disagreement]) -> None:
    scale = pen.width / frame.size[0], pen.height / frame.size[1]
    draw_outlines(pen, viewing.tracks.get(frame.seconds, []), {}, scale)
    now = [str(dispute) for dispute in group if abs(dispute.crossing.seconds - frame.seconds) < CAPTION_SECONDS]
    for row, caption in enumerate([clock(frame.seconds), *now]):
        pen.label(caption, 8 * pen.unit, (8 + 20 * row) * pen.unit, WHITE if row else INK, align=(0, 0))
