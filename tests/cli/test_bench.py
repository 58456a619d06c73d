import re
import signal
import subprocess

import numpy as np
import pytest

from edge_tracker.cli import main
from edge_tracker.service.stages import stage_shares
from edge_tracker.tracking.detection.network import Network
from tests.rigs.processes import COMMAND


def test_bench_reports_every_scene_its_stages_and_the_memory():
    report = subprocess.run([*COMMAND, "bench", "--seconds", "1"], capture_output=True, text=True, check=True).stdout
    for scene in ("empty room", "1 person", "10 people", "overhead door", "8 cars, moving camera"):
        row, stages = re.findall(f"^{scene}(.*)", report, re.MULTILINE)
        _, milliseconds, _, rate, _, _ = map(float, row.replace("%", "").split())
        assert milliseconds * rate == pytest.approx(1000, rel=0.05)
        assert sum(map(int, stages.replace("%", "").split())) == pytest.approx(100, abs=3)
    assert re.search(r"at most \d+ MB", report)


def test_time_goes_to_the_stage_that_spends_it_even_inside_a_library():
    network, picture = Network(), np.zeros((128, 128, 3), np.uint8)
    shares = stage_shares(lambda: [network.detect(picture) for _ in range(20)])
    assert {stage for stage, share in shares.items() if share} == {"network"}
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_bench_refuses_a_length_that_would_fill_the_memory(capsys):
    assert main(["bench", "--seconds", "9999"]) == 1
    assert "--seconds must be 1 to 60" in capsys.readouterr().err
