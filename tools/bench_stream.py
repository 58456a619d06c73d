"""What thinning saves on a large stream, and whether it changes the count.

    python -m tools.bench_stream VIDEO CONFIG

The video is tracked whole, as a file is, and then as if a camera had sent it. The config gives the lines and `fps`.
"""

from __future__ import annotations

import argparse
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from edge_tracker.cli import THREAD_LIMITS

os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))

from edge_tracker.config import Config, load_config
from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.sources.decoding import open_input, video_stream
from edge_tracker.sources.reception import Reception
from edge_tracker.sources.source import Source
from edge_tracker.sources.stream import CLOSED, live_frames
from edge_tracker.sources.video import VideoFile


def thinned(source: Source) -> Iterator[Frame]:
    with open_input(f"file:{source.address}") as container:
        stream = video_stream(container)
        try:
            yield from live_frames(stream, container.demux(stream), source, Reception())
        except InputError as error:
            if str(error) != CLOSED:
                raise


def measure(name: str, frames: Iterable[Frame], config: Config) -> None:
    pipeline = Pipeline(config.layout, shape=config.shape, moving_camera=config.moving_camera)
    start, tracked = time.process_time(), 0
    for frame in frames:
        pipeline.step(frame)
        tracked += 1
    pipeline.finish()
    print(f"{name:8} {time.process_time() - start:.1f} s of CPU, {tracked} frames, {pipeline.counter.totals.lines}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("config", type=load_config)
    args = parser.parse_args()
    camera = args.config.camera
    with VideoFile(args.video, rotate=camera.rotate) as video:
        measure("whole", video, args.config)
    measure("thinned", thinned(Source(str(args.video), rotate=camera.rotate, fps=camera.fps)), args.config)


if __name__ == "__main__":
    main()
