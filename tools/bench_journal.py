"""Measure the journal: its size and the speed of its queries after a simulated year, and what a day writes."""

from __future__ import annotations

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from edge_tracker import Tracker
from edge_tracker.config import validate_config
from edge_tracker.history.dating import Reading
from edge_tracker.history.journal import Journal
from edge_tracker.history.periods import midnight
from edge_tracker.history.simulation import simulate, visits_of_a_day
from edge_tracker.service.clock import Clock
from edge_tracker.service.health import Health
from edge_tracker.service.keeper import Keeper
from edge_tracker.service.store import Store

SETTINGS = validate_config(
    {
        "camera": {"source": "picamera"},
        "lines": {"front": {"points": [[0, 0.5], [1, 0.5]]}, "back": {"points": [[0.5, 0], [0.5, 1]]}},
        "zones": {"till": {"points": [[0, 0], [1, 0], [1, 1]]}},
    }
).settings
KERNEL_FLUSH_SECONDS = 30


class SimulatedClock(Clock):
    def __init__(self, start: float) -> None:
        self.start, self.seconds = start, 0.0

    def steady(self) -> float:
        return self.seconds

    def read(self) -> Reading:
        return Reading("simulated", self.seconds, self.start, False)


def fill(folder: Path, days: int, crossings: int) -> None:
    end = midnight(date.today())
    with Journal(folder) as journal:
        for start in range(end - days * 86_400, end, 30 * 86_400):
            simulate(journal, SETTINGS.layout, start, min(start + 30 * 86_400, end), crossings, outages=False)
            while journal.trim(SETTINGS.retention) or journal.back_up():
                pass
    for path in sorted(folder.glob("*.sqlite")):
        print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB")


def time_command(folder: Path, *words: str) -> None:
    command = sys.executable, "-m", "edge_tracker", *words, "--state", str(folder)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True, cwd=folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{' '.join(words)}: {after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.2f} s of CPU")


def live_a_day(folder: Path, day: date, crossings: int) -> None:
    """Through the daemon's own keeper, with every event in a commit of its own, which is the worst case."""
    clock = SimulatedClock(midnight(day))
    visits = visits_of_a_day(SETTINGS.layout, clock.start, crossings, random.Random(0))
    events = sorted((event for visit in visits for event in visit), key=lambda event: -event.stream_seconds)
    count, crossed = len(events), sum(event.type == "line_crossed" for event in events)
    with Store(folder) as store:
        record, written, spent = store.journal.record, _written(), 0.0
        keeper = Keeper(store, SETTINGS, Tracker(), Health(0), clock)
        for second in range(86_400):
            clock.seconds, started = second, time.process_time()
            keeper.tell_time()
            keeper.watch("ok", {})
            while events and events[-1].stream_seconds < second:
                keeper.save([events.pop()], clock.start, "ok", 0)
            record.delivered = record.last_number
            keeper.do_chores(second)
            spent += time.process_time() - started
            if second % KERNEL_FLUSH_SECONDS == 0:  # or pages would be rewritten in memory for the whole short run
                for log in folder.glob("*-wal"):
                    with log.open("rb") as file:
                        os.fdatasync(file)
        keeper.close()
    megabytes = (_written() - written) / 1e6
    print(f"a day of {crossed} crossings, {count} events: {megabytes:.0f} MB written, {spent:.1f} s of CPU")


def _written() -> int:
    """In whole blocks, as the kernel sends them to the disk."""
    return 512 * resource.getrusage(resource.RUSAGE_SELF).ru_oublock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--crossings", type=int, default=5000, help="a day")
    parser.add_argument("--state", type=Path, help="keep the simulated year here, or use the one that is there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:  # /tmp may be in memory
        (folder := (args.state or Path(scratch)).absolute()).mkdir(exist_ok=True)
        if not any(folder.iterdir()):
            fill(folder, args.days, args.crossings)
        day = "--from", "yesterday", "--to", "today"
        for words in (day, (*day, "--by", "minute"), (*day, "--events"), ("--by", "day"), ("--by", "hour")):
            time_command(folder, "history", *words)
        time_command(folder, "report", "--output", "report.html")
        live_a_day(folder, date.today(), args.crossings)
        live_a_day(folder, date.today() + timedelta(1), 0)


if __name__ == "__main__":
    main()
