"""Which part of the tracker the CPU time goes to, found by sampling, so that the tracker needs no clock."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable
from types import FrameType

SAMPLE_SECONDS = 0.0002
STAGES = {  # by the start of a module's name; the first match counts
    "edge_tracker.tracking.background": "background",
    "edge_tracker.tracking.layers": "layers",
    "edge_tracker.tracking.detection.network": "network",
    "edge_tracker.tracking": "deciding",
    "edge_tracker.counting": "counting",
    "edge_tracker.pipeline": "counting",
}
NAMES = tuple(dict.fromkeys(STAGES.values()))


def stage_shares(work: Callable[[], object]) -> dict[str, float]:
    """Each stage's share of the CPU time that `work` spends in any of them. Call it from the main thread."""
    spent, sampled_at = dict.fromkeys(NAMES, 0.0), time.process_time()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal sampled_at
        # A handler waits for compiled code to return, so a sample weighs as much as the time since the last.
        elapsed = time.process_time() - sampled_at
        if stage := _stage_of(frame):
            spent[stage] += elapsed
        if sampling:
            signal.setitimer(signal.ITIMER_REAL, SAMPLE_SECONDS)
        sampled_at = time.process_time()

    sampling, handler = True, signal.signal(signal.SIGALRM, sample)
    try:
        signal.setitimer(signal.ITIMER_REAL, SAMPLE_SECONDS)
        work()
    finally:
        sampling = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    return {stage: seconds / (sum(spent.values()) or 1) for stage, seconds in spent.items()}


def _stage_of(frame: FrameType | None) -> str | None:
    """A library's time goes to whoever called it."""
    while frame:
        module = frame.f_globals.get("__name__", "")
        for start, stage in STAGES.items():
            if module.startswith(start):
                return stage
        frame = frame.f_back
    return None
