"""What the page can ask for. Each request carries the page's whole edit, so one that is lost costs nothing."""

from __future__ import annotations

import math
import threading
import time
from pathlib import Path
from typing import Any, Self

from edge_tracker.config.names import default_name, slug
from edge_tracker.drawing.views import ViewName
from edge_tracker.errors import InputError
from edge_tracker.history.folders import own_folders
from edge_tracker.history.report import report_html
from edge_tracker.installed import installed_in
from edge_tracker.service.mqtt.broker import try_login
from edge_tracker.setup.config_file import ConfigFile
from edge_tracker.setup.form import Edit, Settings
from edge_tracker.setup.handover import Handover
from edge_tracker.setup.proposal import Proposal
from edge_tracker.setup.tabs import Tabs

FORGOTTEN_SECONDS = 15 * 60
NO_CAMERA = "Saved, but without a camera nothing can be counted."


class Session:
    def __init__(self, file: ConfigFile, handover: Handover, state: Path | None = None) -> None:
        self._file, self._handover, self._state = file, handover, state
        self._tabs = Tabs()
        self._finished = False
        self.visited_at = time.monotonic()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.acquire()  # for good, or a late request could take the camera from the service again
        self._tabs.close_all()

    def wait(self) -> None:
        """Until the user finishes, or has left the page for so long that a paused service should count again."""
        patience = FORGOTTEN_SECONDS if self._handover.pauses else math.inf
        while not self._finished and time.monotonic() - self.visited_at < patience:
            time.sleep(0.2)
            with self._lock:
                self._tabs.tidy()

    def finish(self) -> None:
        self._finished = True

    def saved(self) -> dict[str, Any]:
        with self._lock:
            proposal = self._propose(Edit(before=Settings(), after=Settings()))
        return self._about_file(proposal) | {
            "settings": proposal.saved.model_dump(),
            "default_name": default_name(installed_in(self._file.path.parent)),
            "path": str(self._file.path),
            "paused": self._handover.pauses,
        }

    def try_out(self, tab: str, edit: Edit) -> dict[str, Any]:
        with self._lock:
            return self._show(tab, self._propose(edit, tab))

    def save(self, tab: str, edit: Edit) -> dict[str, Any]:
        """The answer has a message only if the file was written."""
        with self._lock:
            proposal = self._propose(edit, tab)
            if proposal.faults or proposal.clashes:
                return self._show(tab, proposal)
            self._file.write(proposal.text())
            message = self._handover.announce_save() if proposal.config.camera.source else NO_CAMERA
            written = self._propose(Edit(before=proposal.settings, after=proposal.settings))
            return self._show(tab, written) | {"news": _news(written), "message": message}

    def try_broker(self, edit: Edit) -> dict[str, str | None]:
        """One that cannot be reached may be saved all the same: it may only be switched off."""
        with self._lock:
            proposal = self._propose(edit)
        if "broker" in proposal.faults or not (section := proposal.config.mqtt):
            return {"broker": None, "problem": proposal.faults.get("broker")}
        name = f"{section.broker}{' with TLS' if section.broker.tls else ''}"
        try:
            try_login(section.broker, proposal.config.device_name)
        except InputError as error:
            return {"broker": name, "problem": str(error)}
        return {"broker": name, "problem": None}

    def report(self) -> str:
        """On this config's own history, never on another device's."""
        with self._lock:
            own = own_folders() / slug(self._file.load().device_name)
        installed = self._handover.installed
        return report_html(self._state or (installed.state if installed else own))

    def picture(self, tab: str, view: ViewName) -> bytes | None:
        return shown.trial.picture(view) if (shown := self._tabs.get(tab)) else None

    def leave(self, tab: str) -> None:
        with self._lock:
            self._tabs.close(tab)

    def _propose(self, edit: Edit, tab: str = "") -> Proposal:
        text, shown = self._file.read(), self._tabs.get(tab)
        if shown and shown.proposal.basis == (text, edit):
            return shown.proposal
        return Proposal(text, self._file.path.parent, edit)

    def _show(self, tab: str, proposal: Proposal) -> dict[str, Any]:
        return self._about_file(proposal) | {
            "status": self._tabs.show(tab, proposal),
            "faults": proposal.faults,
            "news": _news(proposal) if proposal.saved != proposal.basis[1].before else None,
        }

    def _about_file(self, proposal: Proposal) -> dict[str, Any]:
        file = self._file
        return {"exists": file.path.exists(), "models": file.models(), "room_takes_all": proposal.room_takes_all}


def _news(proposal: Proposal) -> dict[str, Any]:
    """What the file holds now, and which parts the page is to keep of its own. No password is sent back."""
    return {"saved": proposal.saved.model_dump(), "mine": proposal.basis[1].changes, "clashes": proposal.clashes}
