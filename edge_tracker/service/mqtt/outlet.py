"""The daemon's topics: what it publishes, and the commands that it takes."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Iterator

from edge_tracker.config.names import owner_mark, topic
from edge_tracker.config.settings import MOST_IN_ROOM, Broker, Settings
from edge_tracker.frame import Frame
from edge_tracker.service.messages import tracks_message
from edge_tracker.service.mqtt import discovery
from edge_tracker.service.mqtt.broker import Message
from edge_tracker.service.mqtt.claims import CLAIM
from edge_tracker.service.mqtt.doors import Doors
from edge_tracker.service.mqtt.publisher import Publisher
from edge_tracker.service.outbox import Outbox
from edge_tracker.service.outlet import Command, Relearn, SetRoom
from edge_tracker.service.store import Store
from edge_tracker.tracking.track import Track

log = logging.getLogger(__name__)

MOST_ENTITIES = 500
"""Remembered, removed ones included: Home Assistant may be down when it is first told to drop one."""
MOST_QUESTIONS, LONGEST_QUESTION = 100, 64
MOST_ANSWERS = 4
"""At a time, so that subscribers who catch up do not hold up counting."""
TWIN_SECONDS = 30.0
"""A device that waits for our name asks more often than this."""


class MqttOutlet:
    """Notes in the journal what it leaves on the broker, and clears what an earlier config left there."""

    def __init__(self, settings: Settings, broker: Broker, store: Store, outbox: Outbox) -> None:
        self._name = name = settings.name
        self._broker, self._record, self._outbox = broker, store.journal.record, outbox
        self._tracks_period = 1 / broker.tracks_per_second if broker.tracks_per_second else None
        self._tracks_due, self._had_tracks = 0.0, False
        self._questions: dict[str, None] = {}
        self._twin_heard_at = -math.inf
        self._others, self.doors = settings.others, Doors(settings.others)
        self._discovery = discovery.discovery_topic(broker.discovery_prefix, name)
        self._home_status = f"{broker.discovery_prefix}/status"
        subscriptions = {topic(name, leaf): 1 for leaf in ("room/set", "relearn", "events/get", CLAIM)}
        subscriptions |= {self._home_status: 1} if broker.discovery else {}
        subscriptions |= dict.fromkeys(self.doors.topics, 0)  # each message supersedes the last
        former = self._former_name(owner_mark(store.folder) if store.folder and store.folder.exists() else None)
        self._publisher = Publisher(broker, name, subscriptions, outbox, former)
        if self._record.entities and self._record.discovery_prefix != broker.discovery_prefix:
            self._publisher.retain(discovery.discovery_topic(self._record.discovery_prefix, former or name), "")
        self._describe(settings)

    @property
    def problem(self) -> str | None:
        if time.monotonic() - self._twin_heard_at < TWIN_SECONDS:
            return f"another device is also named {self._name!r}, and cannot publish; give one of them another name"
        return self._publisher.problem

    def adopt(self, settings: Settings) -> bool:
        if same := (settings.name, settings.broker, settings.others) == (self._name, self._broker, self._others):
            self._describe(settings)
        return same

    def report(self, state: str, *, available: bool) -> None:
        self._publisher.retain(topic(self._name, "state"), state)
        self._publisher.set_available(available)
        self._publisher.flush()

    def health(self, message: str) -> None:
        self._publisher.retain(topic(self._name, "health"), message)

    def tracks(self, tracks: list[Track], frame: Frame) -> None:
        """While nobody is there, one empty list is enough."""
        if len(self._outbox) > 10:  # a backlog goes out with every frame
            self._publisher.flush()
        if self._tracks_period and (tracks or self._had_tracks) and frame.seconds >= self._tracks_due:
            self._tracks_due = max(self._tracks_due + self._tracks_period, frame.seconds + self._tracks_period / 2)
            self._had_tracks = bool(tracks)
            self._publisher.offer(topic(self._name, "tracks"), tracks_message(tracks, frame))

    def commands(self) -> Iterator[Command]:
        for message in self._publisher.exchange():
            if message.topic in self.doors.topics:
                yield from self.doors.hear(
                    message.topic, bytes(message.payload), time.monotonic(), retained=message.retain
                )
            elif message.retain:  # an old command, which the broker repeats on every connection
                continue
            elif message.topic == self._home_status:
                if message.payload == b"online":
                    self._greet_home_assistant()
            elif message.topic == topic(self._name, "relearn"):
                yield Relearn()
            elif message.topic == topic(self._name, "events/get"):
                if len(self._questions) < MOST_QUESTIONS and len(message.payload) <= LONGEST_QUESTION:
                    self._questions[message.payload.decode(errors="replace").strip()] = None
            elif message.topic == topic(self._name, CLAIM):
                self._twin_heard_at = time.monotonic() if message.payload else self._twin_heard_at
                self._publisher.repeat_retained(topic(self._name, "health"))
            elif (people := _people(message.payload)) is not None:
                yield SetRoom(people)
            elif message.payload:  # an empty one only clears a retained command
                log.warning("%s takes a whole number from 0 to %d", message.topic, MOST_IN_ROOM)
        if not self._publisher.connected:
            self.doors.lose_touch()
        self._answer_questions()
        self._note_name()

    def close(self, patience: float) -> None:
        self._publisher.close(patience)
        self._note_name()

    def _former_name(self, owner: str | None) -> str | None:
        """The name to clear from the broker. A copy of another device's folder has none: that name is the other's."""
        record = self._record
        record.name, record.owner = record.name or self._name, record.owner or owner
        if record.name != self._name and record.owner != owner:
            record.name, record.owner = self._name, owner
            self._outbox.disown()
        return record.name if record.name != self._name else None

    def _note_name(self) -> None:
        if not self._publisher.former:
            self._record.name = self._name
        if self._publisher.delivered:
            self._record.discovery_prefix = self._broker.discovery_prefix

    def _answer_questions(self) -> None:
        for after in list(self._questions)[:MOST_ANSWERS]:
            if not self._publisher.is_ready(answers := topic(self._name, "events/missed")):
                break
            self._publisher.send(Message(answers, self._outbox.repeat(after)))
            del self._questions[after]

    def _describe(self, settings: Settings) -> None:
        record = self._record
        self._components = components = discovery.components(settings)
        self._removed = [key for key in record.entities if key not in components][len(components) - MOST_ENTITIES :]
        if self._broker.discovery:
            record.entities = [*self._removed, *components]
            self._announce(components)
        elif record.entities:
            self._publisher.retain(self._discovery, "")

    def _announce(self, components: dict[str, discovery.Component]) -> None:
        announcement = discovery.announcement(self._name, components, self._removed)
        self._publisher.retain(self._discovery, announcement)

    def _greet_home_assistant(self) -> None:
        """It drops only entities that it has met since it started, so removed ones are shown to it once more."""
        if self._removed:
            self._announce(self._components | discovery.placeholders(self._name, self._removed))
            self._publisher.flush()
            self._announce(self._components)
            self._removed, self._record.entities = [], list(self._components)
        self._publisher.repeat_retained()


def _people(payload: bytes | bytearray) -> int | None:
    try:
        number = float(payload)
    except ValueError:
        return None
    return int(number) if number.is_integer() and 0 <= number <= MOST_IN_ROOM else None
