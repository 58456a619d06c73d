"""The daemon's topics: what it publishes, and the commands that it takes."""

from __future__ import annotations

import logging
from collections.abc import Iterator

from edge_tracker.config.names import topic
from edge_tracker.config.settings import Broker, Settings
from edge_tracker.frame import Frame
from edge_tracker.service.messages import MOST_IN_ROOM, tracks_message
from edge_tracker.service.mqtt import discovery
from edge_tracker.service.mqtt.outbox import Outbox
from edge_tracker.service.mqtt.publisher import Publisher
from edge_tracker.service.outlet import Outlet, Relearn, SetRoom
from edge_tracker.service.store import Record
from edge_tracker.tracking.track import Track

log = logging.getLogger(__name__)

MOST_ENTITIES = 500
"""Remembered, removed ones included: Home Assistant may be down when it is first told to drop one."""


class MqttOutlet(Outlet):
    """Notes in `record` what it leaves on the broker, and clears what an earlier config left there."""

    def __init__(self, settings: Settings, broker: Broker, record: Record, outbox: Outbox) -> None:
        self._name = name = settings.name
        self._record, self._outbox = record, outbox
        self._tracks_period = 1 / broker.tracks_per_second if broker.tracks_per_second else None
        self._tracks_due, self._had_tracks = 0.0, False
        subscriptions = [topic(name, "room/set"), topic(name, "relearn")]
        subscriptions += [discovery.STATUS_TOPIC] if broker.discovery else []
        self._publisher = Publisher(broker, name, subscriptions, outbox)
        record.name = old = record.name or name
        if old != name:
            left_behind = [topic(old, leaf) for leaf in ("availability", "state", "health")]
            for place in (discovery.discovery_topic(old), *left_behind):
                self._publisher.retain(place, "")
        self._components = components = discovery.components(name, settings.layout)
        self._removed = [key for key in record.entities if key not in components][len(components) - MOST_ENTITIES :]
        if broker.discovery:
            record.entities = [*self._removed, *components]
            self._announce(components)
        elif record.entities:
            self._publisher.retain(discovery.discovery_topic(name), "")

    @property
    def events_lost(self) -> int:
        return self._outbox.lost

    def report(self, state: str, events: list[str], *, available: bool) -> None:
        self._publisher.retain(topic(self._name, "state"), state)
        self._publisher.set_available(available)
        for event in events:
            self._outbox.add(event)
        self._publisher.flush()

    def health(self, message: str) -> None:
        self._publisher.retain(topic(self._name, "health"), message)

    def tracks(self, tracks: list[Track], frame: Frame) -> None:
        """While nobody is there, one empty list is enough."""
        if self._tracks_period and (tracks or self._had_tracks) and frame.seconds >= self._tracks_due:
            self._tracks_due = max(self._tracks_due + self._tracks_period, frame.seconds + self._tracks_period / 2)
            self._had_tracks = bool(tracks)
            self._publisher.offer(topic(self._name, "tracks"), tracks_message(tracks, frame))

    def commands(self) -> Iterator[Relearn | SetRoom]:
        for message in self._publisher.exchange():
            if message.retain:  # an old command, which the broker repeats on every connection
                continue
            if message.topic == discovery.STATUS_TOPIC:
                if message.payload == b"online":
                    self._greet_home_assistant()
            elif message.topic == topic(self._name, "relearn"):
                yield Relearn()
            elif (people := _people(message.payload)) is not None:
                yield SetRoom(people)
            elif message.payload:  # an empty one only clears a retained command
                log.warning("%s takes a whole number from 0 to %d", message.topic, MOST_IN_ROOM)
        if self._record.name != self._name and self._publisher.delivered:
            self._record.name = self._name

    def close(self) -> None:
        self._publisher.close()

    def _announce(self, components: dict[str, discovery.Component]) -> None:
        announcement = discovery.announcement(self._name, components, self._removed)
        self._publisher.retain(discovery.discovery_topic(self._name), announcement)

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
