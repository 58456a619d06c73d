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
    r"(?P<host>(?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?)(?P<rest>[/?][^@]*)?",
    re.IGNORECASE,
)

Kind = Literal["picamera", "usb", "stream", "file"]


def kind_of(address: str) -> Kind:
    if address == "picamera":
        return "picamera"
    if re.match(r"[^/]*:", address):  # a mistyped address too, which must not be echoed as a file's name
        return "stream"
    return "usb" if re.match(r"/dev/(video|v4l/)", address) or Path(address).is_char_device() else "file"


@dataclass(frozen=True, slots=True, repr=False)
class Source:
    address: str
    """`picamera`, a device such as /dev/video0, a URL, or a file."""
    username: str | None = None
    password: str | None = None
    rotate: int = 0
    fps: float = 15
    """What a Pi or USB camera is asked for."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.address)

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
        scheme, place = parts["scheme"].lower(), parts["host"] + (parts["rest"] or "")
        if not (self.username or self.password or parts["username"]):
            return [f"{scheme}://{place}"]
        urls = []
        for read in (unquote_to_bytes, str.encode):
            username = quote(self.username or read(parts["username"] or ""), safe="")
            password = quote(self.password or read(parts["password"] or ""), safe="")
            urls.append(f"{scheme}://{username}:{password}@{place}")
        return list(dict.fromkeys(urls))
