"""Charts made of plain elements, so that their text keeps its size on a phone. All arguments are HTML already."""

from __future__ import annotations

import calendar
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Bar(NamedTuple):
    value: float
    style: str
    unseen: float = 0.0
    """The share of the period that was not observed, which is hatched."""


class Column(NamedTuple):
    label: str
    tip: str
    bars: Sequence[Bar]


def columns(items: Sequence[Column]) -> str:
    top = _round_up(max((bar.value for item in items for bar in item.bars), default=0))
    axis = "".join(f"<span>{value:,}</span>" for value in (top, top // 2, 0))
    drawn = "".join(
        f'<div class="column" tabindex="-1" role="img" aria-label="{item.tip}"><div>'
        f"{''.join(_bar(bar, top) for bar in item.bars)}<span>{item.label}</span></div></div>"
        for item in items
    )
    return f'<div class="chart"><div class="axis">{axis}</div><div class="plot">{drawn}</div></div>'


def tiles(items: Sequence[tuple[str, str, str]]) -> str:
    drawn = (f"<div><span>{title}</span><b>{value}</b><small>{remark}</small></div>" for title, value, remark in items)
    return f'<div class="tiles">{"".join(drawn)}</div>'


def legend(*keys: tuple[str, str]) -> str:
    return f'<p class="legend">{"".join(f"<span><i class={style}></i>{text}</span>" for style, text in keys)}</p>'


def heat_map(means: Mapping[tuple[int, int], float]) -> str:
    top = max(means.values(), default=0) or 1
    cells = ["<span></span>", *(f'<span class="hour">{"" if hour % 3 else hour}</span>' for hour in range(24))]
    for weekday, name in enumerate(calendar.day_abbr):
        cells.append(f"<span>{name}</span>")
        for hour in range(24):
            if (mean := means.get((weekday, hour))) is None:
                cells.append(f'<i class="unseen" title="{name} {hour:02}:00: not observed"></i>')
            else:
                strong = ' class="strong"' * (mean > 0.6 * top)
                look = f'{strong} style="--share:{mean / top:.0%}" title="{name} {hour:02}:00: {mean:.1f}"'
                cells.append(f"<i{look}>{round(mean) or ''}</i>")
    return f'<div class="heat">{"".join(cells)}</div>'


def shares(rows: Sequence[tuple[str, int]]) -> str:
    top = max(number for _, number in rows) or 1
    drawn = (f'<span>{label}</span><i style="width:{number / top:.1%}"></i><b>{number:,}</b>' for label, number in rows)
    return f'<div class="shares">{"".join(drawn)}</div>'


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{''.join(f'<th>{head}</th>' for head in heads)}</tr>{body}</table>"


def _bar(bar: Bar, top: int) -> str:
    # A short gap must still be seen, and the last moments of rounding must not.
    hatching = f'<u style="opacity:{0.25 + 0.75 * bar.unseen:.2f}"></u>' if bar.unseen > 0.02 else ""
    return f'<b>{hatching}<i class="{bar.style}" style="height:{bar.value / top:.1%}"></i></b>'


def _round_up(value: float) -> int:
    """To an even number that is easy to read."""
    step = 10 ** max(math.floor(math.log10(value or 1)) - 1, 0)
    return next(
        int(step * times) for times in (2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100) if step * times >= value
    )
