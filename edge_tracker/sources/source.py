"""Where the pictures come from, and how to name that place without giving away its password."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote_to_bytes

# The login runs to the last "@", so a password may hold any character as typed.
ADDRESS = re.compile(
    r"(?P<scheme>[a-z][a-z0-9]*)://(?:(?P<username>[^:/]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>(?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?)(?P<rest>[/?#][^@]*)?",
    re.IGNORECASE,
)
PI_CAMERA = re.compile(r"pi[ _-]?cam(?:era)?(?::(?P<number>\d))?", re.IGNORECASE)
# A mistyped address is a stream too, since it may hold a password and must not be echoed as a file's name.
MEANT_AS_ADDRESS = re.compile(
    r"""[^/]*:.* | (rtsps?|https?)//.* | .*\?\w+=.*
    | (\d+(\.\d+){3} | [\w-]+\.(local|lan)) (/.*)? (?<!\.mp4|\.mkv|\.avi|\.mov)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
PIN = re.compile(r"#sha256=(.*)", re.IGNORECASE)

Kind = Literal["picamera", "usb", "stream", "file"]


def kind_of(address: str) -> Kind:
    if PI_CAMERA.fullmatch(address):
        return "picamera"
    if MEANT_AS_ADDRESS.fullmatch(address):
        return "stream"
    return "usb" if re.match(r"/dev/(video|v4l/)", address) or Path(address).is_char_device() else "file"


@dataclass(frozen=True, slots=True, repr=False)
class Source:
    address: str
    """`picamera` or `picamera:1`, a device such as /dev/video0, a URL, or a file."""
    username: str | None = None
    password: str | None = None
    rotate: int = 0
    fps: float = 15
    """What a Pi or USB camera is asked for, and what a large stream is thinned to."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.address)

    @property
    def camera_number(self) -> int:
        """Which of a Pi's cameras, from 0."""
        return int(((parts := PI_CAMERA.fullmatch(self.address)) and parts["number"]) or 0)

    @property
    def fingerprint(self) -> str | None:
        """The SHA-256 of the one certificate to trust, from the end of the address."""
        pin = (parts := ADDRESS.fullmatch(self.address)) and PIN.search(parts["rest"] or "")
        return re.sub(r"[:\s]", "", pin[1]).lower() if pin else None

    def __repr__(self) -> str:
        """Some cameras take their password in the path or the query, so those are left out too."""
        if self.kind != "stream":
            return self.address
        parts = ADDRESS.fullmatch(self.address)
        return f"{parts['scheme']}://{parts['host']}" if parts else "a stream"

    def urls(self) -> list[str]:
        """To try in turn. There are two if a login in the address reads both as percent-encoded and as typed."""
        if not (parts := ADDRESS.fullmatch(self.address)):
            return [self.address]
        scheme, place = parts["scheme"].lower(), parts["host"] + PIN.sub("", parts["rest"] or "")
        if not (self.username or self.password or parts["username"]):
            return [f"{scheme}://{place}"]
        urls = []
        for read in (unquote_to_bytes, str.encode):
            username = quote(self.username or read(parts["username"] or ""), safe="")
            password = quote(self.password or read(parts["password"] or ""), safe="")
            urls.append(f"{scheme}://{username}:{password}@{place}")
        return list(dict.fromkeys(urls))
