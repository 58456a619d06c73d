import pytest

from edge_tracker.counting import Layout, Line, Totals
from edge_tracker.history.places import follow


def layout(text, version):
    """Lines such as "old>new". One that ends in "=" stays where the first line was."""
    lines = {}
    for index, word in enumerate(text.split()):
        *former, name = word.rstrip("=").split(">")
        lines[name] = Line([(0, 0), (0, 0) if word.endswith("=") else (index, version)], None, former)
    return Layout(lines=lines)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["a>c b"], {"c": 1, "b": 2}),
        (["a>x>c b"], {"c": 1, "b": 2}),
        (["a>x b", "a>x>a b"], {"a": 1, "b": 2}),
        (["a>x b", "x>c b"], {"c": 1, "b": 2}),
        (["a>c b", "c b"], {"c": 1, "b": 2}),
        (["c= b"], {"c": 1, "b": 2}),
        (["c b"], {"c": 0, "b": 2}),
        (["a>b b>a"], {"b": 1, "a": 2}),
        (["a>c a b"], {"c": 1, "a": 0, "b": 2}),
        (["a>b"], {"b": 1}),
        (["b", "a b"], {"a": 1, "b": 2}),
        (["", "a>c b"], {"c": 1, "b": 2}),
    ],
)
def test_totals_follow_their_line_and_a_restart_changes_nothing(steps, expected):
    places, totals = [], Totals({"a": {"in": 1, "out": 0}, "b": {"in": 2, "out": 0}})
    for version, text in enumerate(["a b", *steps]):
        follow(places, totals, latest := layout(text, version))
        assert follow(places, totals, latest) == []
    assert {name: totals.of(name)["in"] for name in latest.lines} == expected
    assert sum(counts["in"] for counts in totals.lines.values()) == 3
