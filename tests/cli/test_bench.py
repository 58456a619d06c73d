import re
import subprocess

import pytest

from edge_tracker.cli import main
from tests.rigs.processes import COMMAND


def test_bench_reports_every_scene_with_stages_that_add_up_and_the_memory():
    report = subprocess.run([*COMMAND, "bench", "--seconds", "1"], capture_output=True, text=True, check=True).stdout
    for scene in ("empty room", "1 person", "10 people", "overhead door", "8 cars, moving camera"):
        speed, stages = (row.replace("%", "").split() for row in re.findall(f"^{scene}(.*)", report, re.MULTILINE))
        assert sum(map(float, stages)) == pytest.approx(float(speed[1]), abs=0.01)
    assert re.search("by stage.* foreground .* fitting ", report)
    assert re.search(r"at most \d+ MB", report)


def test_bench_refuses_a_length_that_would_fill_the_memory(capsys):
    assert main(["bench", "--seconds", "9999"]) == 1
    assert "--seconds must be 1 to 60" in capsys.readouterr().err
