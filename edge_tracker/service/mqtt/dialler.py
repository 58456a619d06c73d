"""Connecting to the broker in a thread, and staying away while another device has our name."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

from edge_tracker.config.names import slug, topic
from edge_tracker.config.settings import Broker
from edge_tracker.errors import InputError
from edge_tracker.service.mqtt import claims
from edge_tracker.service.mqtt.broker import Connection, Message, send_alone, visit

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 10.0
REFUSED_SECONDS = 10.0


class Dialled(NamedTuple):
    connection: Connection
    former_in_use: bool | None
    """Whether another device goes by our former name. None if that is not known."""


class Dialler:
    def __init__(self, broker: Broker, name: str, former: str | None) -> None:
        self.former = former
        self.failed = False
        self._broker, self._name = broker, name
        self._dialled: SimpleQueue[Dialled] = SimpleQueue()
        self._accepted: SimpleQueue[Message] = SimpleQueue()
        self._closing = threading.Event()
        self._start(0.0)

    def take(self) -> Dialled | None:
        return None if self._dialled.empty() else self._dialled.get()

    def dial_again(self) -> None:
        self._start(FIRST_RETRY_SECONDS)

    def keep_trying(self, refused: Callable[[], Message]) -> None:
        """Not over the main connection, since Mosquitto 2.0.11 hangs up after every message that it denies."""

        def work() -> None:
            while not self._closing.wait(REFUSED_SECONDS):
                with suppress(InputError):
                    send_alone(self._broker, message := refused())
                    return self._accepted.put(message)
            return None

        threading.Thread(target=work, name="broker", daemon=True).start()

    def accepted(self) -> Iterator[Message]:
        """The refused messages that the broker has taken after all."""
        while not self._accepted.empty():
            yield self._accepted.get()

    def close(self) -> None:
        self._closing.set()
        if unused := self.take():
            unused.connection.close(cleanly=True)

    def _start(self, delay: float) -> None:
        threading.Thread(target=self._keep_dialling, args=(delay,), name="broker", daemon=True).start()

    def _keep_dialling(self, delay: float) -> None:
        while not self._closing.wait(delay):
            try:
                former_in_use = self._look_around()
                if self._closing.is_set():  # our successor has the same client id
                    return
                will = topic(self._name, "availability"), "offline"
                self._dialled.put(Dialled(Connection(self._broker, f"edge_{slug(self._name)}", will), former_in_use))
            except InputError as error:
                log.warning("%s", error)
                self.failed, delay = True, min(max(2 * delay, FIRST_RETRY_SECONDS), LONGEST_RETRY_SECONDS)
            else:
                self.failed = False
                if self._closing.is_set():
                    self.close()
                return

    def _look_around(self) -> bool | None:
        try:
            visitor = visit(self._broker)
        except InputError:  # it may admit only known client ids; the real attempt names any other cause
            return None
        try:
            if claims.is_taken(visitor, self._name):
                raise InputError(
                    f"broker {self._broker}: another device is already publishing as {self._name!r}; "
                    "give one of them another name. Until then, events wait here"
                )
            in_use = claims.is_in_use(visitor, self.former) if self.former else None
            return in_use if visitor.alive else None
        finally:
            visitor.close(cleanly=True)
