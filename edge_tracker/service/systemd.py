"""Telling systemd that the daemon is alive."""

from __future__ import annotations

import os
import re
import socket
from contextlib import suppress


def notify(message: str) -> None:
    """Does nothing unless systemd started this process."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.sendto(message.encode(), socket.MSG_DONTWAIT, re.sub("^@", "\0", address))


def watchdog_period() -> float:
    """How often to send WATCHDOG=1, in seconds."""
    return float(os.environ.get("WATCHDOG_USEC", "inf")) / 1e6 / 4
