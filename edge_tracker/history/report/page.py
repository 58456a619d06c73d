"""Putting the report together."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from html import escape
from pathlib import Path

from edge_tracker.history.database import STAY_LIMITS
from edge_tracker.history.folders import folder_to_read
from edge_tracker.history.periods import midnight, start_of
from edge_tracker.history.queries import History
from edge_tracker.history.report import charts
from edge_tracker.history.report.charts import Bar, Column
from edge_tracker.history.report.figures import RECENT_DAYS, Figure, Figures, Series, change_in_a_week, usual_hours

MOST_GAPS, MOST_CORRECTIONS = 12, 7
UNSEEN = "unseen", "Not observed"
CAUSES = {
    None: "Not running",
    "no_camera": "No picture from the camera",
    "dark": "Too dark",
    "covered": "Camera covered",
    "slow": "Too few pictures",
    "moved": "Camera moved",
}
WEEKS_SHOWN = f"last {RECENT_DAYS // 7} weeks"


def report_html(state: Path | None = None, *, title: str | None = None, now: float | None = None) -> str:
    """The report on a state folder, by default the service's. Without a history to read, it raises InputError."""
    now = time.time() if now is None else now
    with History(state or folder_to_read()) as history:
        heading = escape(title or history.name or "Visitors")
        if span := history.span():
            figures = Figures(history, *span, now)
            day = f"{figures.day:%A %-d %B %Y}" + ("" if figures.is_today else ", the latest day in the history")
            body = _tabs(figures) + _stays(figures) + _drift(figures) + _gaps(figures)
        else:
            day, body = "Nothing has been counted yet", ""
        if history.damage:
            body = _card("From the spare copy", "", f"<p>{escape(history.damage)}</p>") + body
    made = f"{datetime.fromtimestamp(now).astimezone():%-d %B %Y at %H:%M %Z}"
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{heading}: report</title><style>{Path(__file__).with_name('style.css').read_text()}</style></head>"
        f"<body><header><h1>{heading}</h1><p>{day}</p></header><main>{body}</main>"
        f"<footer>Made by edge-tracker on {made}. Hatched time was not observed, so its count is unknown.</footer>"
        "</body></html>\n"
    )


def _tabs(figures: Figures) -> str:
    tabs = (
        f'<input type="radio" name="tab" id="tab{index}"{" checked" * (index == 0)}>'
        f'<label for="tab{index}">{escape(series.name)}</label><div class="panel">{_panel(figures, series)}</div>'
        for index, series in enumerate(figures.series())
    )
    return f'<div class="tabs">{"".join(tabs)}</div>'


def _panel(figures: Figures, series: Series) -> str:
    day_start, monday = midnight(figures.day), start_of("week", midnight(figures.day))
    hours = [hour for hour in series.hours if hour.start >= day_start]
    days = [day for day in series.days if day.start <= day_start]
    today, noun = "Today" if figures.is_today else f"{figures.day:%-d %B}", "In" if series.crossings else "Stays"
    busiest = max(hours, key=lambda hour: hour.ins)
    week = [day for day in days if day.start >= monday]
    tiles = [
        (f"{noun}, {today.replace('Today', 'today')}", _total(days[-1:]), _change(series, day_start, figures.until)),
        (f"{noun}, this week", _total(week), _change(series, monday, figures.until)),
        ("Busiest hour", f"{busiest.moment:%H:%M}", _amounts(series, busiest))
        if busiest.ins
        else ("Busiest hour", "None", ""),
        ("Observed", _percent(days[-1].observed or 0), "of the day so far" if figures.is_today else "of the day"),
    ]
    keys = [("in", noun), *[("out", "Out")] * series.crossings, UNSEEN]
    by_hour = _chart(series, hours, lambda at: "" if at.hour % 3 else f"{at:%H}", "%H:%M", outs=series.crossings)
    by_day = _chart(series, days, lambda at: "" if at.weekday() else f"{at:%-d %b}", "%a %-d %b")
    by_day += charts.legend(keys[0], UNSEEN) + _numbers(series, days)
    usual = charts.heat_map(usual_hours(series.hours, figures.until))
    cards = [
        charts.tiles(tiles),
        _card(f"{today} by hour", "", by_hour + charts.legend(*keys)),
        _card("This week against last", "", _two_weeks(series), half=True),
        _card("Days", WEEKS_SHOWN, by_day, half=True),
        _card("Weekday by hour", f"mean of the observed hours, {WEEKS_SHOWN}", usual),
    ]
    if len(series.weeks) > RECENT_DAYS // 7 + 1:
        by_week = _chart(series, series.weeks, _month, "Week of %-d %b %Y")
        cards.append(_card("Weeks", "up to a year", by_week + charts.legend(keys[0], UNSEEN)))
    return "".join(cards)


def _chart(
    series: Series, items: Sequence[Figure], label: Callable[[datetime], str], tip: str, *, outs: bool = False
) -> str:
    drawn = []
    for item in items:
        bars = [Bar(item.ins, "in", _unseen(item)), *[Bar(item.outs, "out", _unseen(item))] * outs]
        drawn.append(Column(label(item.moment), f"{item.moment:{tip}}: {_described(series, item)}", bars))
    return charts.columns(drawn)


def _two_weeks(series: Series) -> str:
    drawn = []
    for old, new in zip(series.days[-14:-7], series.days[-7:], strict=True):
        tip = "; ".join(f"{day.moment:%a %-d %b}: {_described(series, day)}" for day in (old, new))
        bars = Bar(old.ins, "last", _unseen(old)), Bar(new.ins, "in", _unseen(new))
        drawn.append(Column(f"{new.moment:%a}", tip, bars))
    return charts.columns(drawn) + charts.legend(("last", "Last week"), ("in", "This week"), UNSEEN)


def _numbers(series: Series, days: Sequence[Figure]) -> str:
    rows = [(f"{day.moment:%a %-d %b}", _amounts(series, day), _percent(day.observed or 0)) for day in reversed(days)]
    return f"<details><summary>As a table</summary>{charts.table(('Day', 'Counted', 'Observed'), rows)}</details>"


def _stays(figures: Figures) -> str:
    limits = [_duration(limit) for limit in STAY_LIMITS]
    labels = [f"under {limits[0]}", *(f"{a} to {b}" for a, b in itertools.pairwise(limits)), f"over {limits[-1]}"]
    cards = []
    for place, counts, seen in figures.stays():
        body = "<p>No stay has ended.</p>"
        if counts.mean_stay is not None:
            occupied = _percent(counts.occupied_seconds / seen if seen else 0)
            body = f"<p>Mean stay <b>{_duration(counts.mean_stay)}</b>, at most <b>{counts.peak}</b> at once, "
            body += f"occupied for <b>{occupied}</b> of the observed time</p>"
            body += charts.shares(list(zip(labels, counts.stays, strict=True)))
        title = "Stays in view" if place.kind == "view" else f"Stays: {escape(place.name)}"
        cards.append(_card(title, WEEKS_SHOWN, body, half=True))
    return "".join(cards)


def _drift(figures: Figures) -> str:
    corrections = figures.corrections()
    if not corrections and not any(place.into_room for place in figures.places):
        return ""
    body = "<p>The room count has not been reset or set in this time, so its drift is unknown.</p>"
    if corrections:
        rows = [
            (
                f"{datetime.fromtimestamp(one.time):%a %-d %b, %H:%M}",
                f"{one.before:,}, {'set' if one.by_hand else 'reset'} to {one.after:,}",
                f"{one.unmatched_exits:,}",
            )
            for one in reversed(corrections[-MOST_CORRECTIONS:])
        ]
        body = charts.table(("When", "Room count", "Exits while empty"), rows)
    if resets := [one for one in corrections if not one.by_hand]:
        left, exits = sum(one.before for one in resets), sum(one.unmatched_exits for one in resets)
        body = (
            f"<p>On a mean day, <b>{left / len(resets):.1f}</b> were still counted in at the reset, and "
            f"<b>{exits / len(resets):.1f}</b> left a room that read empty</p>{body}"
        )
    return _card("Drift of the room count", WEEKS_SHOWN, body, half=True)


def _gaps(figures: Figures) -> str:
    gaps = figures.gaps()
    rows = [
        (
            f"{datetime.fromtimestamp(gap.start):%a %-d %b, %H:%M}",
            _duration(gap.end - gap.start),
            CAUSES.get(gap.status) or escape(str(gap.status).replace("_", " ").capitalize()),
        )
        for gap in reversed(gaps[-MOST_GAPS:])
    ]
    body = charts.table(("From", "For", "Why"), rows) if gaps else "<p>None of a minute or more.</p>"
    if len(gaps) > MOST_GAPS:
        body += f"<p>And {len(gaps) - MOST_GAPS} earlier ones.</p>"
    return _card("Gaps", WEEKS_SHOWN, body, half=True)


def _card(title: str, remark: str, body: str, *, half: bool = False) -> str:
    return f"<section{' class=half' * half}><h2>{title} <small>{remark}</small></h2>{body}</section>"


def _change(series: Series, since: int, until: float) -> str:
    change = change_in_a_week(series.hours, since, until)
    return "nothing to compare yet" if change is None else f"{change:+.0%} on the same observed hours last week"


def _total(items: Sequence[Figure]) -> str:
    return f"{sum(item.ins for item in items):,}" if any(item.known for item in items) else "Unknown"


def _amounts(series: Series, item: Figure) -> str:
    if not item.known:
        return "unknown"
    return f"{item.ins:,} in, {item.outs:,} out" if series.crossings else f"{item.ins:,} stays"


def _described(series: Series, item: Figure) -> str:
    if item.observed is None:
        return "still to come"
    return f"{_amounts(series, item)}, {_percent(item.observed)} observed" if item.known else "not observed"


def _unseen(item: Figure) -> float:
    return 0.0 if item.observed is None else 1 - item.observed


def _month(week: datetime) -> str:
    return f"{week:%b}" if week.day <= 7 else ""


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= length * (2 if unit == "days" else 1):
            return f"{round(seconds / length, 1):g}&nbsp;{unit}"
    return f"{seconds:.0f}&nbsp;s"
