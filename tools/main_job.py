"""The job that checks a build: an `edge-tracker` command tracks a drawn scene with a line and a zone."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from edge_tracker.frame import Frame
from edge_tracker.scenes import lobby
from edge_tracker.sources.writer import write_video

FPS = 10
CONFIG = """
[camera]
source = "lobby.mp4"

[lines.middle]
points = [[0.5, 1.0], [0.5, 0.1]]

[zones.right]
points = [[0.6, 0.3], [1.0, 0.3], [1.0, 1.0], [0.6, 1.0]]
"""
TRACK = ("track", "lobby.mp4", "--config", "lobby.toml")
RUN = ("run", "--config", "lobby.toml")

Event = dict[str, object]


def prepare(folder: Path) -> None:
    (folder / "lobby.toml").write_text(CONFIG)
    with write_video(folder / "lobby.mp4", FPS) as video:
        for shot in lobby().shots(rate=FPS):
            video.write(Frame.from_bgr(shot.image, shot.seconds))


def events(command: Sequence[str | Path], folder: Path) -> list[Event]:
    """What the command prints in a prepared folder, less what depends on the clock. It must count someone."""
    lines = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    found = [{key: value for key, value in json.loads(line).items() if key not in ("id", "time")} for line in lines]
    if not any(event["type"] == "line_crossed" for event in found):
        raise SystemExit(f"nobody crossed the line in: {' '.join(map(str, command))}")
    return found


def require_equal(expected: list[Event], found: list[Event], name: str) -> None:
    for number, (ours, theirs) in enumerate(zip([*expected, None], [*found, None], strict=False), 1):
        if ours != theirs:
            raise SystemExit(f"{name}: event {number} is {theirs}, and should be {ours}")
    print(f"{name}: the same {len(found)} events", flush=True)
