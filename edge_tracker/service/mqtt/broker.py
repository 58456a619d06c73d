"""One connection to an MQTT broker."""

from __future__ import annotations

import os
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from edge_tracker.config.names import topic
from edge_tracker.config.settings import Broker
from edge_tracker.errors import InputError
from edge_tracker.service.mqtt import tls
from edge_tracker.service.mqtt.discovery import discovery_topic

KEEP_ALIVE_SECONDS = 15
ANSWER_SECONDS = 5.0
MOST_IN_FLIGHT = 100
MOST_READ = 1000
"""Messages in one go, so that a flood does not hold up counting."""
OLD_PROTOCOL, BAD_LOGIN, NOT_AUTHORISED = 132, 134, 135

Answered = Callable[[str | None], object]
"""Takes why the broker refused a message, or None if it has it."""


class Message(NamedTuple):
    topic: str
    payload: str
    retain: bool = False


class Connection:
    """It has no thread: its owner calls `exchange` several times a second.

    It is never used again once lost, because paho would resend old retained messages after the new ones.
    """

    def __init__(self, broker: Broker, client_id: str, will: tuple[str, str] | None = None) -> None:
        """Block until the broker has accepted the login, or raise an InputError that says why not."""
        self.received: deque[MQTTMessage] = deque()
        self._broker = broker
        self._in_flight: dict[int, tuple[str, Answered | None]] = {}
        self._most_in_flight = MOST_IN_FLIGHT
        try:
            # Only MQTT 5 tells of a message that the broker's ACL denies.
            if not self._log_in(MQTTProtocolVersion.MQTTv5, client_id, will):
                self.close(cleanly=False)
                self._log_in(MQTTProtocolVersion.MQTTv311, client_id, will)
            self._check_answer()
        except (OSError, ValueError) as error:
            self.close(cleanly=False)
            raise InputError(f"broker {broker}: {_cause(error)}") from None

    @property
    def alive(self) -> bool:
        return self._client.socket() is not None

    @property
    def has_room(self) -> bool:
        return self.alive and len(self._in_flight) < self._most_in_flight

    @property
    def idle(self) -> bool:
        """The broker has answered everything that was sent."""
        return self.alive and not self._in_flight

    def subscribe(self, topics: Mapping[str, int]) -> None:
        """Each with its QoS."""
        self._client.subscribe(list(topics.items()))

    def retained(self, topics: list[str]) -> dict[str, bytes]:
        """Subscribe, and wait for the messages that the broker has kept. They come before its next answer."""
        done: list[bool] = []
        self._client.on_unsubscribe = lambda *_: done.append(True)
        self._client.subscribe([(topic, 0) for topic in topics])
        self._client.unsubscribe("edge-tracker/none")
        self.wait(lambda: bool(done), ANSWER_SECONDS)
        kept = {message.topic: bytes(message.payload) for message in self.received}
        self.received.clear()
        return kept

    def send(self, topic: str, payload: str, *, retain: bool, answered: Answered | None = None) -> None:
        self._in_flight[self._client.publish(topic, payload, 1, retain).mid] = topic, answered

    def offer(self, topic: str, payload: str) -> None:
        """Send at QoS 0, unless the broker is behind: paho would pile such messages up without bound."""
        if not self._client.want_write():
            self._client.publish(topic, payload)

    def exchange(self, timeout: float = 0.0) -> None:
        """Read what has come, write what is waiting and keep the connection alive."""
        for _ in range(MOST_READ):
            before = len(self.received), len(self._in_flight)
            self._client.loop(timeout)
            if (len(self.received), len(self._in_flight)) == before:
                break
            timeout = 0.0

    def wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition() and self.alive and time.monotonic() < deadline:
            self.exchange(min(seconds, 0.1))
        return condition()

    def close(self, *, cleanly: bool) -> None:
        """Unless it is closed cleanly, the broker publishes the will."""
        if cleanly:
            self._client.disconnect()
        if link := self._client.socket():
            link.close()

    def _log_in(self, protocol: MQTTProtocolVersion, client_id: str, will: tuple[str, str] | None) -> bool:
        """False if the broker may speak only an older protocol."""
        broker = self._broker
        self._answer: ReasonCode | None = None
        self._client = client = Client(
            CallbackAPIVersion.VERSION2, client_id, protocol=protocol, reconnect_on_failure=False
        )
        client.max_inflight_messages_set(0)  # `has_room` is the limit
        client.on_connect = lambda _client, _data, _flags, answer, properties: self._connected(answer, properties)
        client.on_publish = lambda _client, _data, number, answer, _properties: self._published(number, answer)
        client.on_message = lambda _client, _data, message: self.received.append(message)
        client.on_socket_open = lambda _client, _data, link: self._opened(link)
        client.username_pw_set(broker.username, broker.password)
        if will:
            client.will_set(*will, qos=1, retain=True)
        if broker.tls:
            client.tls_set_context(tls.context_for(broker))
        client.connect(broker.host, broker.port, KEEP_ALIVE_SECONDS)
        self.wait(lambda: self._answer is not None, ANSWER_SECONDS)
        return self.alive if self._answer is None else self._answer.value != OLD_PROTOCOL

    def _check_answer(self) -> None:
        if self._answer is None:
            raise InputError("it did not answer as an MQTT broker; are mqtt.port and mqtt.tls right?")
        if self._answer.value in (BAD_LOGIN, NOT_AUTHORISED):
            raise InputError("it refused the login; check the user name and password")
        if self._answer.is_failure:
            raise InputError(f"it refused the connection: {self._answer}")

    def _opened(self, link: object) -> None:
        """Before the login is sent."""
        assert isinstance(link, socket.socket)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or an event would wait 40 ms behind the state
        if isinstance(link, ssl.SSLSocket):
            tls.verify_address(link, self._broker.host)

    def _connected(self, answer: ReasonCode, properties: Properties | None) -> None:
        self._answer = answer
        self._most_in_flight = min(MOST_IN_FLIGHT, getattr(properties, "ReceiveMaximum", MOST_IN_FLIGHT))

    def _published(self, number: int, answer: ReasonCode) -> None:
        place, answered = self._in_flight.pop(number, ("", None))
        if answered:
            answered(f"broker {self._broker}: {_refusal(place, answer)}" if answer.is_failure else None)


def visit(broker: Broker) -> Connection:
    """Under the service's own client id, this would throw a running service off the broker."""
    return Connection(broker, f"edge_check_{os.urandom(4).hex()}")


def send_alone(broker: Broker, message: Message) -> None:
    """Over a connection of its own. Raise an InputError unless the broker takes it."""
    connection, answers = visit(broker), list[str | None]()
    connection.send(*message[:2], retain=message.retain, answered=answers.append)
    connection.wait(lambda: bool(answers), ANSWER_SECONDS)
    connection.close(cleanly=True)
    unanswered = f"broker {broker}: it did not take a message; does its ACL allow {message.topic}?"
    if refusal := answers[0] if answers else unanswered:
        raise InputError(refusal)


def try_login(broker: Broker, name: str | None = None) -> None:
    """Raise an InputError that says why the broker cannot be used. With the device's name, its ACL is tried too."""
    if not name:
        visit(broker).close(cleanly=True)
        return
    # Beside the real topics, where no subscriber takes the message for news.
    send_alone(broker, Message(topic(name, "check"), ""))
    if broker.discovery:
        send_alone(broker, Message(discovery_topic(broker.discovery_prefix, name).removesuffix("config") + "check", ""))


def _refusal(place: str, answer: ReasonCode) -> str:
    if answer.value != NOT_AUTHORISED:
        return f"it refuses messages: {answer}"
    levels = place.split("/")
    if levels[0] != "edge-tracker":
        return (
            f"its ACL denies Home Assistant's discovery; allow {'/'.join(levels[:-1])}/#, or set mqtt.discovery = false"
        )
    return f"its ACL denies this device's topics; allow {'/'.join(levels[:2])}/#"


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return tls.untrusted(error.verify_message)
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}); does this port speak TLS?"
    return getattr(error, "strerror", None) or str(error)
