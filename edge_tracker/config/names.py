"""The names by which a broker and Home Assistant know this device."""

from __future__ import annotations

import hashlib
import re
import socket
from pathlib import Path

from edge_tracker.installed import MAIN, Installed

# The Pi's serial number comes first, since copies of one SD card share their machine id.
UNIQUE_FILES = Path("/sys/firmware/devicetree/base/serial-number"), Path("/etc/machine-id")


def default_name(installed: Installed | None) -> str:
    """The same after every restart, and different on every device and for each camera that is installed on it."""
    return f"camera-{_digest(_device())}" + (f"-{installed.camera}" if installed and installed.camera != MAIN else "")


def owner_mark(folder: Path) -> str:
    """Stands for this folder on this device. Moving it keeps the mark; a copy of it or of the card has another."""
    return _digest(b"%b %d" % (_device(), folder.stat().st_ino))


def _device() -> bytes:
    marks = (path.read_bytes().strip() for path in UNIQUE_FILES if path.exists())
    return next(filter(None, marks), socket.gethostname().encode())


def slug(name: str) -> str:
    """Letters, digits and underscores that stand for any name, and for no other."""
    return f"{re.sub('[^a-z0-9]+', '_', name.lower())[:24]}_{_digest(name.encode())}"


def topic(name: str, leaf: str) -> str:
    return f"edge-tracker/{name}/{leaf}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(b"edge-tracker" + data).hexdigest()[:8]
