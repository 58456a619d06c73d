"""Keeping a broker up to date through its outages, without ever blocking the frame loop."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from functools import partial

from paho.mqtt.client import MQTTMessage

from edge_tracker.config.names import topic
from edge_tracker.config.settings import Broker
from edge_tracker.service.mqtt.broker import Connection, Message
from edge_tracker.service.mqtt.dialler import Dialled, Dialler
from edge_tracker.service.mqtt.discovery import discovery_topic
from edge_tracker.service.outbox import Outbox

log = logging.getLogger(__name__)

TRIAL_SECONDS = 0.02
"""How long a frame may be held up for the answer to the first message on a topic."""
SHORT_LIFE_SECONDS, SHORT_LIVES = 15.0, 3


class Publisher:
    """Holds the latest value of each retained topic, and sends them all again on every connection.

    It clears what the device left on the broker under a `former` name, unless another device goes by that.
    """

    def __init__(
        self, broker: Broker, name: str, subscriptions: dict[str, int], outbox: Outbox, former: str | None = None
    ) -> None:
        self._broker, self._name, self._subscriptions, self._outbox = broker, name, subscriptions, outbox
        self._availability, self._events = topic(name, "availability"), topic(name, "events")
        self._retained = {self._availability: "offline"}
        self._unsent: dict[str, str] = {}
        self._refusals: dict[str, str] = {}
        self._proven: set[str] = set()
        self._on_trial = False
        self._connection: Connection | None = None
        self._connected_at, self._short_lives = 0.0, 0
        self._clearing = False
        self._dialler = Dialler(broker, name, former)

    @property
    def problem(self) -> str | None:
        return self._refusals.get(self._events) or min(self._refusals.values(), default=None)

    @property
    def connected(self) -> bool:
        return self._connection is not None

    @property
    def former(self) -> str | None:
        """Until it has been seen to."""
        return self._dialler.former

    @property
    def delivered(self) -> bool:
        """The broker has everything that it will take."""
        events = self._outbox and self._events not in self._refusals
        return bool(self._connection and self._connection.idle and not self._waiting() and not events)

    def retain(self, topic: str, payload: str) -> None:
        if self._retained.get(topic) != payload:
            self._retained[topic] = self._unsent[topic] = payload

    def set_available(self, available: bool) -> None:
        self.retain(self._availability, "online" if available else "offline")

    def repeat_retained(self, *topics: str) -> None:
        """All of them, if none is named."""
        self._unsent |= {place: self._retained[place] for place in topics or self._retained if place in self._retained}

    def offer(self, topic: str, payload: str) -> None:
        if connection := self._caught_up():
            connection.offer(topic, payload)

    def is_ready(self, topic: str) -> bool:
        """A topic's first message goes alone: a broker that denies it may hang up, and its answer must not be lost."""
        if not (connection := self._connection) or topic in self._refusals:
            return False
        if self._on_trial or topic not in self._proven:
            return connection.wait(lambda: connection.idle, TRIAL_SECONDS) and topic not in self._refusals
        return connection.has_room

    def send(self, message: Message, number: int | None = None) -> None:
        """Once `is_ready` has said so. An event comes with its `number`."""
        assert self._connection
        self._on_trial = message.topic not in self._proven
        self._connection.send(*message[:2], retain=message.retain, answered=partial(self._answered, message, number))

    def flush(self) -> None:
        """Send retained values, then availability, then events, so that each finds the ones before it current."""
        if not self._caught_up():
            return
        while waiting := self._waiting():
            if not self.is_ready(first := min(waiting, key=self._availability.__eq__)):
                return
            self.send(Message(first, self._unsent.pop(first), retain=True))
        while self._outbox and self.is_ready(self._events) and (event := self._outbox.take()):
            self.send(Message(self._events, event[1]), event[0])

    def exchange(self) -> Iterator[MQTTMessage]:
        """Look after the connection, and give the messages that have come. Call it several times a second."""
        if dialled := self._dialler.take():
            self._begin(dialled)
        if connection := self._connection:
            connection.exchange()
            for message in self._dialler.accepted():
                self._allow(message)
            while connection.received:
                yield connection.received.popleft()
            self.flush()
            if self._clearing and connection.idle and not self._waiting():
                self._clearing, self._dialler.former = False, None
            if not connection.alive:
                self._end()

    def close(self, patience: float) -> None:
        """Say goodbye, but do not wait long for a broker that is down."""
        self.set_available(False)
        deadline = time.monotonic() + patience
        while not self.delivered and not self._dialler.failed and time.monotonic() < deadline:
            list(self.exchange())
            time.sleep(0.005)
        self._dialler.close()
        if self._connection:
            self._connection.close(cleanly=self.delivered)
        self._outbox.rewind()

    def _begin(self, dialled: Dialled) -> None:
        self._connection, self._connected_at = dialled.connection, time.monotonic()
        self._connection.subscribe(self._subscriptions)
        self._unsent, self._proven, self._on_trial = {}, set(), False
        self._clearing = dialled.former_in_use is not None
        if (former := self.former) and dialled.former_in_use is False:
            left_behind = [topic(former, leaf) for leaf in ("availability", "state", "health")]
            self._unsent = dict.fromkeys((discovery_topic(self._broker.discovery_prefix, former), *left_behind), "")
        self.repeat_retained()

    def _end(self) -> None:
        self._short_lives = self._short_lives + 1 if time.monotonic() - self._connected_at < SHORT_LIFE_SECONDS else 0
        hint = f" again; is another device named {self._name!r}?" if self._short_lives >= SHORT_LIVES else ""
        log.warning("broker %s: the connection was lost%s", self._broker, hint)
        self._connection = None
        self._outbox.rewind()
        self._dialler.dial_again()

    def _waiting(self) -> list[str]:
        return [place for place in self._unsent if place not in self._refusals]

    def _answered(self, message: Message, number: int | None, refusal: str | None) -> None:
        place, self._on_trial = message.topic, False
        if not refusal:
            if place == self._availability and place not in self._proven:
                log.info("broker %s: connected, publishing under %s", self._broker, topic(self._name, ""))
            self._proven.add(place)
            if number:
                self._outbox.confirm(number)
        elif message.retain and place not in self._retained:  # the former name is no longer ours to clear
            self._dialler.former = None
        elif place not in self._refusals:
            self._refusals[place] = refusal
            self._dialler.keep_trying(lambda: message._replace(payload=self._retained.get(place, message.payload)))
            if number:
                self._outbox.rewind()

    def _allow(self, message: Message) -> None:
        del self._refusals[message.topic]
        self.repeat_retained(message.topic)
        if message.topic == self._events:
            self._outbox.rewind()
            if (event := self._outbox.take()) and event[1] == message.payload:
                self._outbox.confirm(event[0])
            self._outbox.rewind()

    def _caught_up(self) -> Connection | None:
        """Writing to a broker that has died discards its unread confirmations, and those events would go twice."""
        if self._connection and self._outbox.awaits_confirmation:
            self._connection.exchange()
        return self._connection
