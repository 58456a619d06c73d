"""A made-up shop's history, for the demo and for measuring the journal."""

from __future__ import annotations

import math
import random
from collections import Counter
from datetime import datetime

from edge_tracker.counting import Event, Layout, LineCrossed, TrackEnded, TrackStarted, ZoneEntered, ZoneLeft
from edge_tracker.history.dating import RECORDING
from edge_tracker.history.journal import Journal
from edge_tracker.history.periods import periods
from edge_tracker.history.recorder import EventIds, Recorder

TRADE_BY_WEEKDAY = 0.85, 0.8, 0.9, 1.0, 1.2, 1.55, 0.7
OUTAGES = {2: ("no_camera", 11.2, 14.6), 12: ("covered", 15.0, 16.1), 17: ("no_camera", 0, 24)}
"""From days before the end to a status and its hours."""


def simulate(
    journal: Journal, layout: Layout, since: float, until: float, crossings_a_day: int, *, outages: bool = True
) -> None:
    """Visitors come in and go out over the layout's lines, and some stay in a zone. The totals are left alone."""
    recorder = Recorder(journal, layout, RECORDING, since, longest_step=61)
    chance, ids = random.Random(0), EventIds(journal.record.last_number + 1)
    miscounts = random.Random(1)
    for start, end in periods("day", since, until):
        status, first, last = (OUTAGES if outages else {}).get(int((until - start) // 86_400), ("ok", 0, 0))
        blind = start + 3600 * first, start + 3600 * last
        visits = visits_of_a_day(layout, start, crossings_a_day, chance)
        moments: list[tuple[float, Event | None]] = [(float(second), None) for second in range(start, end, 60)]
        for visit in visits:
            if start + visit[-1].stream_seconds < blind[0] or start + visit[0].stream_seconds > blind[1]:
                moments += [(start + event.stream_seconds, event) for event in visit]
        present, room = Counter[str | None](), 0
        for time, event in sorted([*moments, (min(until, end), None)], key=lambda moment: moment[0]):
            if time > until:
                break
            if isinstance(event, LineCrossed):
                room += 1 if event.direction == "in" else -1
            elif event:
                present[getattr(event, "zone", None)] += 1 if isinstance(event, TrackStarted | ZoneEntered) else -1
            recorder.watch(time, status if blind[0] <= time < blind[1] else "ok", dict(present), room)
            if event:
                recorder.add(event, ids.describe(event), time, published=True)
        if (reset := start + 4 * 3600) < until:
            recorder.note("room_reset", reset, room=0, room_before=miscounts.choice((0, 0, 1, 2, 4)))
        recorder.flush()
        journal.record.delivered = journal.record.last_number
        journal.commit(durable=False)


def visits_of_a_day(layout: Layout, start: float, crossings: int, chance: random.Random) -> list[list[Event]]:
    """Each visitor's events, timed from the `start` of the day."""
    trade = TRADE_BY_WEEKDAY[datetime.fromtimestamp(start).weekday()] * chance.uniform(0.88, 1.12)
    visits = []
    for number in range(round(trade * crossings / 2)):
        arrives = 3600 * chance.triangular(*chance.choice([(8, 15.5, 12.5), (13, 19.5, 17.2)]))
        leaves = arrives + 10 + min(chance.expovariate(1 / 400), 1800)
        line, first, second = chance.choice(list(layout.lines)), 2 * number + 1, 2 * number + 2
        stay = min(chance.lognormvariate(math.log(35), 1.1), leaves - arrives - 9) if layout.zones else 0
        waits = bool(stay) and chance.random() < 0.4
        visit = [TrackStarted(arrives, first, None), LineCrossed(arrives + 2, first, line, "in")]
        if waits:
            zone = chance.choice(list(layout.zones))
            visit += [ZoneEntered(arrives + 3, first, zone), ZoneLeft(arrives + 3 + stay, first, zone, stay)]
        visit.append(TrackEnded(arrives + 4 + stay * waits, first, 4 + stay * waits, "left"))
        visit += [TrackStarted(leaves, second, None), LineCrossed(leaves + 2, second, line, "out")]
        visits.append([*visit, TrackEnded(leaves + 4, second, 4.0, "left")])
    return visits
