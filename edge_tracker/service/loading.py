"""Reading the daemon's config in a passing process, since the libraries that check it would hold 11 MB for good."""

from __future__ import annotations

import pickle
import select
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from edge_tracker.errors import InputError

if TYPE_CHECKING:
    from edge_tracker.config.settings import Settings

# With this process's own search path, so that it finds the same release however this one was started.
READER = f"import sys; _, config, *sys.path = sys.argv; from {__name__} import answer; answer(config)"


class Loaded(NamedTuple):
    settings: Settings
    sight: object
    """All in the settings that camera and tracker depend on."""


class Loading:
    """It begins at once, and holds nothing up until its `result` is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", READER, path, *sys.path],
            stdout=subprocess.PIPE,
            close_fds=False,  # the config may be a pipe from the shell
            start_new_session=True,  # out of reach of Ctrl-C
        )

    @property
    def done(self) -> bool:
        assert self._process.stdout
        return bool(select.select([self._process.stdout], [], [], 0)[0])

    def result(self) -> Loaded:
        """A config that cannot run raises an InputError, and a reader that was killed an OSError."""
        pickled, _ = self._process.communicate()
        if status := self._process.returncode:
            raise ChildProcessError(f"config {self.path}: the process that reads it ended with status {status}")
        outcome: Loaded | str = pickle.loads(pickled)
        if isinstance(outcome, str):
            raise InputError(outcome)
        return outcome

    def abandon(self) -> None:
        self._process.kill()
        self._process.communicate()


def answer(config: str) -> None:
    outcome: Loaded | str
    try:
        outcome = _load(Path(config))
    except InputError as error:
        outcome = str(error)
    pickle.dump(outcome, sys.stdout.buffer)


def _load(path: Path) -> Loaded:
    """What could stop a start is tried first."""
    from edge_tracker.config import load_config
    from edge_tracker.tracking.layers.shapes import BUILT_IN, ShapeModel

    settings = load_config(path).settings
    ShapeModel.load(settings.shape)
    if settings.source.kind == "file":
        from edge_tracker.sources.video import VideoFile

        with VideoFile(Path(settings.source.address)):
            pass
    trained_at = None if settings.shape in BUILT_IN else Path(settings.shape).stat().st_mtime_ns
    return Loaded(settings, (settings.source, settings.shape, trained_at, settings.moving_camera))
