"""Starting the product and waiting for things to happen."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

COMMAND = [sys.executable, "-m", "edge_tracker"]
ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listening(port):
    with socket.socket() as link:
        return link.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"nothing came of {condition} in {seconds} s"
        time.sleep(0.01)
    return value


@contextmanager
def running(*command, **options):
    process = subprocess.Popen([str(word) for word in command], **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def service(folder, config=None, **options):
    """`edge-tracker run` with its config, state and log in `folder`."""
    if config is not None:
        (folder / "config.toml").write_text(config)
    arguments = "run", "--config", folder / "config.toml", "--state", folder / "state"
    with (folder / "log").open("a") as log, running(*COMMAND, *arguments, stdout=log, stderr=log, **options) as process:
        yield process


def memory_kb(pid, kind="VmRSS"):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(kind))
