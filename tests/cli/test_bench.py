import re
import subprocess

import pytest

from edge_tracker.cli import main
from tests.rigs.processes import COMMAND


def test_bench_reports_every_scene_and_the_memory():
    report = subprocess.run([*COMMAND, "bench", "--seconds", "1"], capture_output=True, text=True, check=True).stdout
    for scene in ("empty room", "1 person", "10 people", "overhead door", "8 cars, moving camera"):
        (row,) = re.findall(f"^{scene}(.*)", report, re.MULTILINE)
        _, milliseconds, _, rate, _, _ = map(float, row.replace("%", "").split())
        assert milliseconds * rate == pytest.approx(1000, rel=0.05)
    assert re.search(r"at most \d+ MB", report)


def test_bench_refuses_a_length_that_would_fill_the_memory(capsys):
    assert main(["bench", "--seconds", "9999"]) == 1
    assert "--seconds must be 1 to 60" in capsys.readouterr().err
