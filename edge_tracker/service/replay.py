"""Tracking a recording as fast as it can be read."""

from __future__ import annotations

import datetime
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from edge_tracker.counting import Event
from edge_tracker.counting.places import Size, corners_inside
from edge_tracker.files import replacing
from edge_tracker.frame import Frame
from edge_tracker.history.database import encode
from edge_tracker.history.recorder import EventIds
from edge_tracker.history.recording import Recording
from edge_tracker.history.retention import Retention
from edge_tracker.pipeline import Pipeline
from edge_tracker.service.store import Store
from edge_tracker.tracking.track import Track

Output = Callable[[int, Frame, list[Track]], None]


class Keeping(NamedTuple):
    """Where a replay keeps what it has counted and learned."""

    folder: Path
    reset_at: datetime.time | None = None
    retention: Retention = Retention()


def replay(
    frames: Iterable[Frame],
    pipeline: Pipeline,
    *,
    fps: float,
    length: int | None = None,
    mot: Path | None = None,
    render: Path | None = None,
    start: float | None = None,
    keeping: Keeping | None = None,
) -> None:
    """Print the events as JSON lines. Files and state are written only if every frame could be read.

    `start` is the Unix time of the first frame.
    """
    ids, origin, recording = EventIds(), time.time() if start is None else start, None
    views: Counter[str] = Counter()
    with ExitStack() as stack:
        outputs = [stack.enter_context(_mot_file(mot))] if mot else []
        outputs += [stack.enter_context(_rendering(render, pipeline, fps))] if render else []
        if keeping:
            recording = stack.enter_context(_kept(keeping, pipeline, start))
        write: Callable[[str], None] = print
        if sys.stderr.isatty():
            from tqdm import tqdm

            frames, write = stack.enter_context(tqdm(frames, total=length, unit="frame", leave=False)), tqdm.write

        def report(events: list[Event]) -> None:
            for event in events:
                values = ids.describe(event)
                when = round(origin + event.stream_seconds, 3)
                write(encode({"id": values["id"], "type": event.type, "time": when, **values}))
                sys.stdout.flush()
                if recording:
                    recording.add(event, values)

        for number, frame in enumerate(frames, 1):
            tracks, events = pipeline.step(frame)
            views[pipeline.tracker.view] += 1
            if recording:
                recording.watch(frame, pipeline.tracker.view)
            report(events)
            for output in outputs:
                output(number, frame, tracks)
        report(pipeline.finish())
    for view, blind in views.items():
        if view != "ok":
            print(
                f"Nothing was counted in {blind} of {views.total()} frames: their status was {view}.", file=sys.stderr
            )


@contextmanager
def _kept(keeping: Keeping, pipeline: Pipeline, start: float | None) -> Iterator[Recording]:
    with Store(keeping.folder) as store:
        if store.journal.damage:
            print(store.journal.damage, file=sys.stderr)
        recording = Recording(store.journal, pipeline.counter, start, keeping.reset_at)
        store.load_scene(pipeline.tracker, occupants=False)
        yield recording
        store.save_scene(pipeline.tracker.export_scene())
        if remark := recording.save(keeping.retention):
            print(remark, file=sys.stderr)


@contextmanager
def _mot_file(path: Path) -> Iterator[Output]:
    with replacing(path) as draft, draft.open("w") as file:
        yield lambda number, frame, tracks: file.writelines(_mot_rows(number, frame.size, tracks))


def _mot_rows(number: int, size: Size, tracks: list[Track]) -> Iterator[str]:
    for track in tracks:
        left, top, right, bottom = corners_inside(track.box, size)
        if right > left and bottom > top:
            box = f"{left:.1f},{top:.1f},{right - left:.1f},{bottom - top:.1f}"
            yield f"{number},{track.id},{box},{track.confidence:.2f},-1,-1,-1\n"


@contextmanager
def _rendering(path: Path, pipeline: Pipeline, fps: float) -> Iterator[Output]:
    from edge_tracker.drawing import Renderer
    from edge_tracker.drawing.film import write_film

    with write_film(path, fps) as film:
        renderer = Renderer(pipeline.tracker, pipeline.counter, film)
        yield lambda _, frame, tracks: renderer.add(frame, tracks)
