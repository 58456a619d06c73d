"""What the daemon costs beyond a bare loop that decodes and tracks at the same pace.

    python -m tools.bench_daemon [VIDEO] [--size 1280x720]

Without a video it films the demo's scene. It needs Linux and mosquitto. The contestants play the video at the same
time, so that they meet the same machine; start-up is left out.
"""

from __future__ import annotations

import argparse
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from edge_tracker.config import load_config
from edge_tracker.counting import LineCrossed
from edge_tracker.pipeline import Pipeline
from edge_tracker.scenes import lobby
from edge_tracker.sources.video import VideoFile
from edge_tracker.sources.writer import write_video

BARE_LOOP = """
import sys
from edge_tracker import Tracker
from edge_tracker.sources.camera import connect
from edge_tracker.sources.source import Source
tracker = Tracker()
for frame in connect(Source(sys.argv[1])):
    tracker.update(frame)
"""
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
ZONE_COUNTS = 1, 50
FPS = 15
START_UP_SECONDS = 4.0

Heard = list[tuple[float, str, dict[str, Any]]]  # Unix time of arrival, device, message


def film(path: Path, size: str) -> Path:
    width, height = map(int, size.split("x"))
    with write_video(path, FPS) as video:
        for shot in lobby().shots((width, height), FPS):
            video.write(shot.image)
    return path


def config_text(name: str, video: Path, port: int, zones: int) -> str:
    """Two lines through the picture, and zones that tile its lower half."""
    text = f"name = '{name}'\n[camera]\nsource = {json.dumps(str(video))}\n[mqtt]\nhost = '127.0.0.1'\nport = {port}\n"
    text += "[lines.down]\npoints = [[0.5, 1], [0.5, 0]]\n[lines.across]\npoints = [[0, 0.65], [1, 0.65]]\n"
    columns, rows = min(zones, 10), max(zones // 10, 1)
    for row, column in (divmod(number, columns) for number in range(zones)):
        corners = [[(column + x) / columns, 0.5 + (row + y) / rows / 2] for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
        text += f"[zones.zone_{row}_{column}]\npoints = {corners}\n"
    return text


@contextmanager
def started(*command: object) -> Iterator[int]:
    with subprocess.Popen(list(map(str, command)), env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def listening(port: int) -> Iterator[Heard]:
    heard: Heard = []
    client = Client(CallbackAPIVersion.VERSION2)

    def subscribe(*_: object) -> None:
        client.subscribe([("edge-tracker/+/events", 1), ("edge-tracker/+/tracks", 0)])

    client.on_connect = subscribe
    client.on_message = lambda _c, _d, m: heard.append((time.time(), m.topic.split("/")[1], json.loads(m.payload)))
    client.connect_async("127.0.0.1", port)
    client.loop_start()
    yield heard
    client.disconnect()


def cpu_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def megabytes(pid: int, kind: str = "VmHWM") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{kind}:")[2].split()[0]) * 1024 / 1e6


def latencies(config: Path, video: Path, messages: list[tuple[float, dict[str, Any]]]) -> list[float]:
    """From when the frame that makes a crossing certain is due, which a replay finds, to the event's arrival."""
    pipeline = Pipeline(load_config(config).layout)
    certain_at: dict[float, float] = {}
    with VideoFile(video) as frames:
        for frame in frames:
            crossings = (event for event in pipeline.step(frame)[1] if isinstance(event, LineCrossed))
            certain_at |= {round(event.stream_seconds, 3): frame.seconds for event in crossings}
    start = min(message["time"] - message["stream_seconds"] for _, message in messages)
    return [
        1000 * (arrival - start - certain_at[message["stream_seconds"]])
        for arrival, message in messages
        if "line" in message and message["stream_seconds"] in certain_at
    ]


def configure_broker(path: Path) -> int:
    """On a free port, which is returned."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
    path.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n")
    return port


def measure(video: Path, folder: Path) -> None:
    port = configure_broker(folder / "broker")
    with VideoFile(video) as file:
        fps, seconds = file.fps, (file.length or 0) / file.fps - START_UP_SECONDS
    with ExitStack() as stack:
        stack.enter_context(started("mosquitto", "-c", folder / "broker"))
        heard = stack.enter_context(listening(port))
        pids = {"bare loop": stack.enter_context(started(sys.executable, "-c", BARE_LOOP, video))}
        for zones in ZONE_COUNTS:
            name = f"daemon, zones: {zones}"
            (config := folder / f"{name}.toml").write_text(config_text(name, video, port, zones))
            command = sys.executable, "-m", "edge_tracker", "run", "--config", config, "--state", folder / name
            pids[name] = stack.enter_context(started(*command))
        time.sleep(START_UP_SECONDS)
        before = {name: cpu_seconds(pid) for name, pid in pids.items()}
        time.sleep(seconds)
        costs = {name: 1000 * (cpu_seconds(pid) - before[name]) / (seconds * fps) for name, pid in pids.items()}
        memory = {name: (megabytes(pid), megabytes(pid, "RssAnon")) for name, pid in pids.items()}
        heard = list(heard)  # without what stopping brings
    for name, cost in costs.items():
        line = f"{name:18} {cost:.3f} ms a frame ({cost / costs['bare loop'] - 1:+.0%}), "
        line += "at most {:.0f} MB, {:.0f} of them its own".format(*memory[name])
        messages = [(arrival, message) for arrival, device, message in heard if device == name]
        if messages and (delays := latencies(folder / f"{name}.toml", video, messages)):
            line += f"; {len(delays)} crossings took {statistics.median(delays):.0f} ms, at worst {max(delays):.0f}"
        print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path, nargs="?")
    parser.add_argument("--size", default="640x360", help="of the drawn scene")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(args.video.resolve() if args.video else film(Path(scratch, "lobby.mp4"), args.size), Path(scratch))


if __name__ == "__main__":
    main()
