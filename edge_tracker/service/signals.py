"""The signals that the daemon obeys. This loads nothing heavy, so they can be caught from the very start."""

from __future__ import annotations

import signal


class Signals:
    def __init__(self) -> None:
        self.stop = self.reload = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "stop", True))
        signal.signal(signal.SIGHUP, lambda *_: setattr(self, "reload", True))
