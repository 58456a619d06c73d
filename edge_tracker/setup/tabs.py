"""The open pages, each with a trial of its own."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

from edge_tracker.frame import Frame
from edge_tracker.setup.feed import Feed
from edge_tracker.setup.proposal import Proposal
from edge_tracker.setup.trial import Trial
from edge_tracker.sources.source import Source

MOST_TABS = 4
SILENT_SECONDS = 5 * 60
"""A phone may sleep in a pocket while its owner walks through the door."""


@dataclass(frozen=True, slots=True)
class Tab:
    proposal: Proposal
    trial: Trial
    heard_at: float


class Tabs:
    """One thread at a time may change it."""

    def __init__(self) -> None:
        self._tabs: dict[str, Tab] = {}
        self._feeds: dict[Source, Feed] = {}

    def get(self, key: str) -> Tab | None:
        return self._tabs.get(key)

    def show(self, key: str, proposal: Proposal) -> dict[str, Any]:
        """Have this tab's trial follow the proposal, and say how it goes."""
        old = self.get(key)
        fits = old and (old.proposal is proposal or old.trial.adopt(proposal))
        trial = old.trial if old and fits else Trial(proposal)
        self._tabs[key] = Tab(proposal, trial, time.monotonic())
        self.tidy()
        feed = self._feeds[trial.source] if trial.source else None
        problem = feed.problem if feed else "Choose a camera to begin."
        return {"camera": feed and feed.name, "problem": problem, **trial.status(seeing=not problem)}

    def close(self, key: str) -> None:
        self._tabs.pop(key, None)
        self.tidy()

    def close_all(self) -> None:
        self._tabs = {}
        self.tidy()

    def tidy(self) -> None:
        """Drop the trials that nobody looks at, and hold just the cameras that the others need."""
        latest = sorted(self._tabs.items(), key=lambda item: item[1].heard_at)[-MOST_TABS:]
        self._tabs = {key: tab for key, tab in latest if time.monotonic() - tab.heard_at < SILENT_SECONDS}
        needed = {tab.trial.source for tab in self._tabs.values() if tab.trial.source}
        for source in self._feeds.keys() - needed:
            self._feeds.pop(source).stop()
        for source in needed - self._feeds.keys():
            self._feeds[source] = Feed(source, self._hand_out)

    def _hand_out(self, source: Source, frame: Frame) -> None:
        for tab in list(self._tabs.values()):
            if tab.trial.source == source:
                tab.trial.track(frame)
