"""`edge-tracker bench`: what this device can do, with no camera or download."""

from __future__ import annotations

import argparse
import platform
from collections.abc import Iterable

from edge_tracker.errors import InputError

LONGEST_SECONDS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=int, default=14, help="of each scene to time (default: 14)")


def run(args: argparse.Namespace) -> None:
    if not 1 <= args.seconds <= LONGEST_SECONDS:
        raise InputError(f"--seconds must be 1 to {LONGEST_SECONDS}, not {args.seconds}")
    import cv2

    from edge_tracker.service import benchmark, stages

    width, height = benchmark.SIZE
    print(f"{platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}")
    print(f"CPU time to track and count drawn scenes, {width}x{height} YUV at {benchmark.RATE} frames a second\n")
    _row("scene", ["tracks", "ms/frame", "slowest 1%", "frames/s", "of a core", "MOG2 ms"])
    seconds = benchmark.SETTLING_SECONDS + args.seconds
    cases, shares = benchmark.cases(seconds), {}
    for case in cases:
        frames = benchmark.film(case.scene, seconds)
        tracks, mean, slowest, mog2 = benchmark.measure(case, frames)
        shares[case.name] = benchmark.shares(case, frames)
        load = f"{mean * benchmark.RATE:.1%}"
        _row(case.name, [f"{tracks:.1f}", _ms(mean), _ms(slowest), f"{1 / mean:.0f}", load, _ms(mog2)])
    print("\nMOG2 is OpenCV's background subtraction alone, on the same frames; it tracks nothing.\n")

    _row("share of the time", stages.NAMES)
    for name, parts in shares.items():
        _row(name, (f"{share:.0%}" for share in parts.values()))
    print("\nLayers are the fitting of each track's shape. Deciding is where to look, who exists and who is who.\n")

    megabytes = benchmark.peak_megabytes(benchmark.film(cases[2].scene, seconds))
    print(f"Memory: at most {megabytes:.0f} MB resident, to decode and track a video of {cases[2].name}.")


def _row(title: str, cells: Iterable[str]) -> None:
    print(f"{title:22}", *(f"{cell:>11}" for cell in cells), flush=True)


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.3f}"
