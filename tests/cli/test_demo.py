import json
import subprocess

from edge_tracker.sources.video import VideoFile
from tests.rigs.processes import COMMAND


def test_the_demo_counts_its_five_people_and_leaves_a_video(tmp_path):
    result = subprocess.run([*COMMAND, "demo"], cwd=tmp_path, capture_output=True, text=True, check=True)
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert sum(event["type"] == "track_started" for event in events) == 5
    assert [event["direction"] for event in events if "direction" in event] == ["in", "out", "in", "out", "in"]
    assert max(event["dwell_seconds"] for event in events if event["type"] == "zone_left") > 6
    assert "3 in and 2 out" in result.stderr
    assert "simulated" in (tmp_path / "demo.html").read_text()
    with VideoFile(tmp_path / "demo.mp4") as video:
        assert video.length == 375
