"""The result of an audit, in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from edge_tracker.audit.crossings import Disagreement, Score
from edge_tracker.counting.events import Direction

HEADINGS = "Line", "Direction", "Yours", "Counted", "Missed", "False"
FEW_CASES = 100

Scores = Mapping[tuple[str, Direction], Score]


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def summary(scores: Scores, reversed_scores: Scores, blind_seconds: float) -> Iterator[str]:
    """`reversed_scores` are what each line would score if it were drawn the other way."""
    rows = [HEADINGS, *((line, way, *map(str, _figures(score))) for (line, way), score in scores.items())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<>>>>", widths, strict=True))
    yield ""
    total = sum(scores.values(), Score())
    if total.cases:
        low, high = total.interval()
        yield (
            f"Accuracy: {total.agreed / total.cases:.1%} ({total.agreed} of {total.cases} agreed;"
            f" 95% confidence interval {low:.1%} to {high:.1%})"
        )
    else:
        yield "Accuracy: unknown, since neither count has a crossing"
    if total.cases < FEW_CASES:
        yield f"That is few crossings to judge by: aim for {FEW_CASES}."
    if blind_seconds >= 1:
        yield f"For {blind_seconds:.0f} s the picture was dark, covered or moving, and nobody could be counted."
    for line in dict.fromkeys(line for line, _ in scores):
        drawn, turned = (each[line, "in"].agreed + each[line, "out"].agreed for each in (scores, reversed_scores))
        if turned > 2 * drawn:
            yield f'Your "in" seems to be the "out" of {line}. If so, reverse its points in the config.'


def listing(disputes: list[Disagreement], clips: Mapping[Disagreement, Path]) -> Iterator[str]:
    width = max(len(str(dispute)) for dispute in disputes)
    for dispute in disputes:
        yield f"{clock(dispute.crossing.seconds):>7}  {dispute!s:{width}}  {clips.get(dispute, 'not in the recording')}"


def _figures(score: Score) -> tuple[int, ...]:
    missed, false = len(score.missed), len(score.false)
    return score.agreed + missed, score.agreed + false, missed, false
