import re
import subprocess
import sys

from tests.rigs.processes import ROOT
from tests.rigs.videos import DOOR


def test_a_small_video_is_not_thinned_and_counts_the_same_both_ways(tmp_path, walk_video):
    (tmp_path / "a.toml").write_text(DOOR)
    command = sys.executable, "-m", "tools.bench_stream", walk_video, tmp_path / "a.toml"
    whole, thinned = re.findall(r"of CPU, (.*)", subprocess.check_output(command, cwd=ROOT, text=True))
    assert whole == thinned and "'in': 1" in whole
