"""Measures this device on drawn scenes. Times are CPU time, so other programs disturb them little."""

from __future__ import annotations

import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from edge_tracker.counting import Layout, Line, Zone
from edge_tracker.frame import Frame, working_size
from edge_tracker.pipeline import Pipeline
from edge_tracker.scenes import Scene, crowd, doorway, traffic
from edge_tracker.service.stages import stage_shares
from edge_tracker.sources.video import VideoFile
from edge_tracker.sources.writer import write_video

Item = TypeVar("Item")

SIZE, RATE = working_size(640, 480), 15
SETTLING_SECONDS = 6
"""Not timed: the tracker learns the empty scene, and people walk in."""
LAYOUT = Layout({"zone": Zone([(0.1, 0.5), (0.4, 0.5), (0.4, 0.9), (0.1, 0.9)])}, {"line": Line([(0, 0.6), (1, 0.6)])})


class Case(NamedTuple):
    name: str
    scene: Scene
    shape: str = "upright"
    moving_camera: bool = False


class Result(NamedTuple):
    """Times are seconds a frame."""

    tracks: float
    mean: float
    slowest: float
    """The 99th percentile."""
    mog2: float


def cases(seconds: float) -> list[Case]:
    return [
        Case("empty room", crowd(0, seconds)),
        Case("1 person", crowd(1, seconds)),
        Case("10 people", crowd(10, seconds)),
        Case("overhead door", doorway(round(seconds / 3)), "overhead"),
        Case("8 cars, moving camera", traffic(8, seconds), "vehicle", moving_camera=True),
    ]


def film(scene: Scene, seconds: float) -> list[Frame]:
    """YUV at the working size, as a Pi camera gives it."""
    moments = (number / RATE for number in range(round(seconds * RATE)))
    return [Frame.from_bgr(scene.shot(moment, SIZE).image, moment) for moment in moments]


def measure(case: Case, frames: list[Frame]) -> Result:
    (pipeline, timed), tracks = _settled(case, frames), list[int]()
    times = _cpu_times(lambda frame: tracks.append(len(pipeline.step(frame)[0])), timed)
    mean = float(np.mean(times))
    subtractor = cv2.createBackgroundSubtractorMOG2()
    mog2 = _cpu_times(subtractor.apply, (frame.to_bgr() for frame in frames))[-len(timed) :]
    return Result(float(np.mean(tracks)), mean, float(np.percentile(times, 99)), float(np.mean(mog2)))


def shares(case: Case, frames: list[Frame]) -> dict[str, float]:
    """In a run of its own, since sampling costs time."""
    pipeline, timed = _settled(case, frames)
    return stage_shares(lambda: [pipeline.step(frame) for frame in timed])


def _settled(case: Case, frames: list[Frame]) -> tuple[Pipeline, list[Frame]]:
    """A pipeline that has had the first frames, and the frames that are left."""
    pipeline = Pipeline(LAYOUT, shape=case.shape, moving_camera=case.moving_camera)
    for frame in frames[: SETTLING_SECONDS * RATE]:
        pipeline.step(frame)
    return pipeline, frames[SETTLING_SECONDS * RATE :]


def peak_megabytes(frames: list[Frame]) -> float:
    """Of a fresh process that decodes and tracks these frames. This one's own peak would be that of the drawing."""
    with tempfile.TemporaryDirectory() as folder:
        with write_video(path := Path(folder, "scene.mp4"), RATE) as video:
            for frame in frames:
                video.write(frame)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return fresh.submit(_track_and_weigh, path).result()


def _track_and_weigh(path: Path) -> float:
    pipeline = Pipeline(LAYOUT)
    with VideoFile(path) as video:
        for frame in video:
            pipeline.step(frame)
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def _cpu_times(work: Callable[[Item], object], items: Iterable[Item]) -> list[float]:
    times = []
    for item in items:
        start = time.process_time()
        work(item)
        times.append(time.process_time() - start)
    return times
