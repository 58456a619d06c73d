"""Keeping a broker up to date through its outages, without ever blocking the frame loop."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Iterator
from queue import SimpleQueue

from paho.mqtt.client import MQTTMessage

from edge_tracker.config.names import slug, topic
from edge_tracker.config.settings import Broker
from edge_tracker.errors import InputError
from edge_tracker.service.mqtt.broker import Connection
from edge_tracker.service.mqtt.outbox import Outbox

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 10.0
FAREWELL_SECONDS = 3.0


class Publisher:
    """Holds the latest value of each retained topic, and sends them all again on every connection."""

    def __init__(self, broker: Broker, name: str, subscriptions: list[str], outbox: Outbox) -> None:
        self._broker, self._name, self._subscriptions, self._outbox = broker, name, subscriptions, outbox
        self._availability = topic(name, "availability")
        self._retained = {self._availability: "offline"}
        self._unsent: dict[str, str] = {}
        self._connection: Connection | None = None
        self._dialled: SimpleQueue[Connection] = SimpleQueue()
        self._closing = threading.Event()
        self._dial(after=0.0)

    @property
    def delivered(self) -> bool:
        """The broker has everything."""
        return bool(self._connection and self._connection.idle and not self._unsent and not self._outbox)

    def retain(self, topic: str, payload: str) -> None:
        if self._retained.get(topic) != payload:
            self._retained[topic] = self._unsent[topic] = payload

    def set_available(self, available: bool) -> None:
        self.retain(self._availability, "online" if available else "offline")

    def repeat_retained(self) -> None:
        self._unsent = dict(self._retained)

    def offer(self, topic: str, payload: str) -> None:
        if connection := self._caught_up():
            connection.offer(topic, payload)

    def flush(self) -> None:
        """Send retained values, then availability, then events, so that each finds the ones before it current."""
        if not (connection := self._caught_up()):
            return
        while self._unsent and connection.has_room:
            first = min(self._unsent, key=self._availability.__eq__)
            connection.send(first, self._unsent.pop(first), retain=True)
        while connection.has_room and (event := self._outbox.take()):
            connection.send(topic(self._name, "events"), event, retain=False, delivered=self._outbox.confirm_oldest)

    def exchange(self) -> Iterator[MQTTMessage]:
        """Look after the connection, and give the messages that have come. Call it several times a second."""
        if not self._dialled.empty():
            self._connection = self._dialled.get()
            self._connection.subscribe(self._subscriptions)
            self.repeat_retained()
            log.info("broker %s: connected, publishing under %s", self._broker, topic(self._name, ""))
        if connection := self._connection:
            connection.exchange()
            self.flush()
            while connection.received:
                yield connection.received.popleft()
            if not connection.alive:
                log.warning("broker %s: the connection was lost", self._broker)
                self._connection = None
                self._outbox.rewind()
                self._dial(after=FIRST_RETRY_SECONDS)

    def close(self) -> None:
        """Say goodbye, but do not wait long for a broker that is down."""
        self.set_available(False)
        deadline = time.monotonic() + FAREWELL_SECONDS
        while not self.delivered and time.monotonic() < deadline:
            list(self.exchange())
            time.sleep(0.01)
        self._closing.set()
        if self._connection:
            self._connection.close(cleanly=self.delivered)
        self._outbox.rewind()

    def _caught_up(self) -> Connection | None:
        """Writing to a broker that has died discards its unread confirmations, and those events would go twice."""
        if self._connection and self._outbox.awaits_confirmation:
            self._connection.exchange()
        return self._connection

    def _dial(self, after: float) -> None:
        threading.Thread(target=self._keep_dialling, args=(after,), name="broker", daemon=True).start()

    def _keep_dialling(self, delay: float) -> None:
        while not self._closing.wait(delay):
            try:
                connection = Connection(self._broker, f"edge_{slug(self._name)}", (self._availability, "offline"))
            except InputError as error:
                log.warning("%s", error)
                delay = min(max(2 * delay, FIRST_RETRY_SECONDS), LONGEST_RETRY_SECONDS)
            else:
                return connection.close(cleanly=True) if self._closing.is_set() else self._dialled.put(connection)
        return None
