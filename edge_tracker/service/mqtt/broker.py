"""One connection to an MQTT broker."""

from __future__ import annotations

import os
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable

from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from edge_tracker.config.settings import Broker
from edge_tracker.errors import InputError

KEEP_ALIVE_SECONDS = 15
ANSWER_SECONDS = 5.0
MOST_IN_FLIGHT = 100
BAD_LOGIN = (134, 135)


class Connection:
    """It has no thread: its owner calls `exchange` several times a second.

    It is never used again once lost, because paho would resend old retained messages after the new ones.
    """

    def __init__(self, broker: Broker, client_id: str, will: tuple[str, str] | None = None) -> None:
        """Block until the broker has accepted the login, or raise an InputError that says why not."""
        self.received: deque[MQTTMessage] = deque()
        self._answer: ReasonCode | None = None
        self._in_flight: deque[tuple[MQTTMessageInfo, Callable[[], object] | None]] = deque()
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False)
        client.max_inflight_messages_set(0)  # `has_room` is the limit
        client.on_connect = lambda _client, _data, _flags, answer, _properties: setattr(self, "_answer", answer)
        client.on_message = lambda _client, _data, message: self.received.append(message)
        client.on_socket_open = lambda _client, _data, link: _send_at_once(link)
        client.username_pw_set(broker.username, broker.password)
        if will:
            client.will_set(*will, qos=1, retain=True)
        try:
            self._log_in(broker)
        except (OSError, ValueError) as error:
            self.close(cleanly=False)
            raise InputError(f"broker {broker}: {_cause(error)}") from None

    @property
    def alive(self) -> bool:
        return self._client.socket() is not None

    @property
    def has_room(self) -> bool:
        return self.alive and len(self._in_flight) < MOST_IN_FLIGHT

    @property
    def idle(self) -> bool:
        """The broker has everything that was sent."""
        return self.alive and not self._in_flight

    def subscribe(self, topics: list[str]) -> None:
        self._client.subscribe([(topic, 1) for topic in topics])

    def send(self, topic: str, payload: str, *, retain: bool, delivered: Callable[[], object] | None = None) -> None:
        self._in_flight.append((self._client.publish(topic, payload, 1, retain), delivered))

    def offer(self, topic: str, payload: str) -> None:
        """Send at QoS 0, unless the broker is behind: paho would pile such messages up without bound."""
        if not self._client.want_write():
            self._client.publish(topic, payload)

    def exchange(self, timeout: float = 0.0) -> None:
        """Read what has come, write what is waiting and keep the connection alive."""
        for _ in range(MOST_IN_FLIGHT):
            before = len(self.received)
            self._client.loop(timeout)
            if len(self.received) == before:
                break
        # Asking is cheaper than paho's `on_publish`, and a broker confirms in order.
        while self._in_flight and not self._in_flight[0][0].rc and self._in_flight[0][0].is_published():
            if delivered := self._in_flight.popleft()[1]:
                delivered()

    def close(self, *, cleanly: bool) -> None:
        """Unless it is closed cleanly, the broker publishes the will."""
        if cleanly:
            self._client.disconnect()
        if link := self._client.socket():
            link.close()

    def _log_in(self, broker: Broker) -> None:
        if broker.tls:
            try:
                self._client.tls_set_context(ssl.create_default_context(cafile=broker.ca_file))
            except OSError as error:
                raise InputError(f"mqtt.ca_file {broker.ca_file}: {error.strerror}") from None
        self._client.connect(broker.host, broker.port, KEEP_ALIVE_SECONDS)
        deadline = time.monotonic() + ANSWER_SECONDS
        while self._answer is None and self.alive and time.monotonic() < deadline:
            self.exchange(0.1)
        if self._answer is None:
            raise InputError("it did not answer as an MQTT broker; are mqtt.port and mqtt.tls right?")
        if self._answer.value in BAD_LOGIN:
            raise InputError("it refused the login; check the user name and password")
        if self._answer.is_failure:
            raise InputError(f"it refused the connection: {self._answer}")


def try_login(broker: Broker) -> None:
    """Raise an InputError that says why the broker cannot be used."""
    # Under the service's own client id, this would throw a running service off the broker.
    Connection(broker, f"edge_check_{os.urandom(4).hex()}").close(cleanly=True)


def _send_at_once(link: object) -> None:
    """Or an event would wait 40 ms behind the state that goes before it."""
    assert isinstance(link, socket.socket)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}); check mqtt.host and mqtt.ca_file"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}); does this port speak TLS?"
    return getattr(error, "strerror", None) or str(error)
