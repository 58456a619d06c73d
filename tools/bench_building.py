"""One room with many doors: the real daemon adds up simulated devices on one Mosquitto.

    python -m tools.bench_building [--devices 500] [--seconds 15] [--rate 100]

For one spell nothing fails, and delay and load are measured. For another, the devices, the daemon and the broker are
killed at random while people keep coming and going. It fails unless the room count is then exact.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from edge_tracker.config.names import topic
from edge_tracker.service.health import REPORT_SECONDS
from edge_tracker.sources.writer import write_video
from tools.bench_daemon import FPS, configure_broker, cpu_seconds, megabytes

TICK_SECONDS, SETTLING_SECONDS = 0.05, 60
DEVICE_KILLS_A_TICK = 1


class Device:
    """It has its own connection and last will, and goes on counting while it is away."""

    def __init__(self, name: str, port: int, chance: random.Random) -> None:
        self.name, self._port, self._chance = name, port, chance
        self.totals = {"in": chance.randrange(10_000), "out": chance.randrange(10_000)}
        self._client: Client | None = None
        self._due = 0.0

    def cross(self, direction: str) -> None:
        self.totals[direction] += 1
        self._send_state()

    def kill(self) -> None:
        if self._client and (link := self._client.socket()):
            link.close()
        self._client, self._due = None, time.monotonic() + self._chance.uniform(0.5, 4)

    def tick(self, now: float) -> None:
        if now < self._due:
            return
        self._due = now + REPORT_SECONDS * (1 if self._client else self._chance.random())
        if self._client:
            self._send("health", json.dumps({"uptime_seconds": now}))
            return
        self._client = Client(CallbackAPIVersion.VERSION2, self.name)
        self._client.will_set(topic(self.name, "availability"), "offline", retain=True)
        try:
            self._client.connect("127.0.0.1", self._port, keepalive=0)
        except OSError:
            self.kill()
        self._send_state()
        self._send("availability", "online")

    def _send_state(self) -> None:
        self._send("state", json.dumps({"status": "ok", "count": 0, "zones": {}, "lines": {"door": self.totals}}))

    def _send(self, leaf: str, payload: str) -> None:
        if self._client and self._client.publish(topic(self.name, leaf), payload, retain=True).rc:
            self.kill()


class Process:
    def __init__(self, *command: object) -> None:
        self._command = list(map(str, command))
        self.running = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)

    def kill(self) -> None:
        self.running.kill()
        self.running.wait()

    def restart(self) -> None:
        self.kill()
        self.running = subprocess.Popen(self._command, stderr=subprocess.DEVNULL)


class Building:
    def __init__(self, folder: Path, doors: int, seconds: float) -> None:
        self._chance, port = random.Random(0), configure_broker(folder / "broker")
        self._devices = [Device(f"device{number}", port, self._chance) for number in range(doors)]
        with write_video(folder / "still.mp4", FPS) as video:
            for _ in range(round(2 * FPS * (seconds + SETTLING_SECONDS))):
                video.write(np.full((48, 64, 3), 128, np.uint8))
        others = json.dumps([f"{device.name}/door" for device in self._devices])
        (config := folder / "config.toml").write_text(
            f"name = 'hub'\ncamera.source = 'still.mp4'\nmqtt = {{host = '127.0.0.1', port = {port}}}\n"
            f"room = {{others = {others}, reset_at = 'never'}}\n"
        )
        self.inside, self.tally = 0, Counter[str]()
        self._states: list[tuple[float, dict[str, Any]]] = []
        self._listener = Client(CallbackAPIVersion.VERSION2)
        self._listener.on_connect = lambda client, *_: self._subscribe(client)
        self._listener.on_message = lambda _client, _data, message: self._hear(message)
        self._listener.connect_async("127.0.0.1", port)
        self._listener.loop_start()
        self.broker = Process("mosquitto", "-c", folder / "broker")
        self.hub = Process(sys.executable, "-m", "edge_tracker", "run", "--config", config, "--state", folder / "state")

    def close(self) -> None:
        self._listener.disconnect()
        self.hub.kill()
        self.broker.kill()

    def settle(self) -> int:
        """The room count, once it has been certain and still for two seconds."""
        start = time.monotonic()
        while time.monotonic() - start < SETTLING_SECONDS:
            self._tick()
            with suppress(IndexError):
                at, state = self._states[-1]
                if not state["room_uncertain"] and time.monotonic() - max(at, start) > 2:
                    return int(state["room"])
        sys.exit(f"the count did not settle: {self._states[-1:]}")

    def fill(self, seconds: float, rate: float) -> list[float]:
        """People only come in, so the count says whose crossing has arrived. Return the delay of each."""
        start, crossed = time.monotonic(), list[float]()
        while (passed := time.monotonic() - start) < seconds:
            while len(crossed) < rate * passed:
                crossed.append(time.monotonic())
                self._cross("in")
            self._tick()
        self.settle()
        return [next(at for at, state in self._states if state["room"] > n) - sent for n, sent in enumerate(crossed)]

    def disrupt(self, seconds: float, rate: float) -> None:
        ticks = round(seconds / TICK_SECONDS)
        hub_kills, broker_kills = (self._chance.sample(range(ticks), times) for times in (4, 2))
        for tick in range(ticks):
            for _ in range(max(1, round(rate * TICK_SECONDS))):
                self._cross("out" if self.inside and self._chance.random() < 0.6 else "in")
            for device in self._chance.sample(self._devices, DEVICE_KILLS_A_TICK):
                device.kill()
                self.tally["kills of a device"] += 1
            if tick in hub_kills:
                self.hub.restart()
                self.tally["of the daemon"] += 1
            if tick in broker_kills:
                self.broker.restart()
                self.tally["of the broker"] += 1
                for device in self._devices:
                    device.kill()
            self._tick()
        self._states.clear()

    def _cross(self, direction: str) -> None:
        self._chance.choice(self._devices).cross(direction)
        self.inside += 1 if direction == "in" else -1
        self.tally["crossings"] += 1

    def _tick(self) -> None:
        time.sleep(TICK_SECONDS)
        now = time.monotonic()
        for device in self._devices:
            device.tick(now)

    def _subscribe(self, client: Client) -> None:
        client.subscribe(topic("hub", "state"))

    def _hear(self, message: MQTTMessage) -> None:
        self._states.append((time.monotonic(), json.loads(message.payload)))


def measure(building: Building, seconds: float, rate: float) -> None:
    building.settle()
    pids = {"daemon": building.hub.running.pid, "broker": building.broker.running.pid}
    start, before = time.monotonic(), {name: cpu_seconds(pid) for name, pid in pids.items()}
    delays = building.fill(seconds, rate)
    print(f"delay: median {statistics.median(delays):.2f} s, at worst {max(delays):.2f} s")
    for name, pid in pids.items():
        share = (cpu_seconds(pid) - before[name]) / (time.monotonic() - start)
        print(f"{name}: {share:.1%} of a core, {megabytes(pid):.0f} MB")
    building.disrupt(seconds, rate)
    counted = building.settle()
    print(", ".join(f"{times} {what}" for what, times in building.tally.items()))
    print(f"{building.inside} inside, {counted} counted")
    if counted != building.inside:
        sys.exit("the sum is wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--devices", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=15, help="of each spell")
    parser.add_argument("--rate", type=float, default=100, help="crossings a second, over all doors")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        building = Building(Path(scratch), args.devices, args.seconds)
        try:
            measure(building, args.seconds, args.rate)
        finally:
            building.close()


if __name__ == "__main__":
    main()
