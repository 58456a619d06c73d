import subprocess
import sys

import pytest

from tests.rigs.processes import ROOT


@pytest.mark.long
def test_500_doors_add_up_exactly_through_random_kills():
    done = subprocess.run([sys.executable, "-m", "tools.bench_building"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "2 of the broker" in done.stdout, done.stdout + done.stderr
