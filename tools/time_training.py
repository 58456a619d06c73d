"""Compares the CPU time of training on each video with that of tracking it: python -m tools.time_training VIDEO..."""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 3


def cpu_seconds(*arguments: str | Path) -> float:
    """Of the whole command, with start-up and decoding."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "edge_tracker", *arguments], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+", metavar="VIDEO")
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.npz")
        for video in parser.parse_args().videos:
            commands = ("train", video, "--output", model), ("track", video, "--shape", model)
            rounds = [[cpu_seconds(*command) for command in commands] for _ in range(ROUNDS)]
            train, track = map(min, zip(*rounds, strict=True))
            print(f"{video}: train {train:.1f} s, track {track:.1f} s, ratio {train / track:.2f}", flush=True)


if __name__ == "__main__":
    main()
