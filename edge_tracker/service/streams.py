"""Writing to standard output and error without waiting for whoever reads them."""

from __future__ import annotations

import os
import threading
import time
from queue import SimpleQueue


class LineWriter:
    """It bypasses Python's buffers, whose locks a blocked thread would hold against the interpreter's exit."""

    def __init__(self, descriptor: int) -> None:
        self.error: OSError | None = None
        self._descriptor = descriptor
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._given = self._written = 0
        threading.Thread(target=self._work, name="writer", daemon=True).start()

    @property
    def waiting(self) -> int:
        return self._given - self._written

    def put(self, line: str) -> None:
        self._given += 1
        self._lines.put(line)

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.waiting and not self.error and time.monotonic() < deadline:
            time.sleep(0.002)

    def close(self) -> None:
        self._lines.put(None)

    def _work(self) -> None:
        try:
            while (line := self._lines.get()) is not None:
                data = f"{line}\n".encode(errors="backslashreplace")
                while data:
                    data = data[os.write(self._descriptor, data) :]
                self._written += 1
        except OSError as error:
            self.error = error
