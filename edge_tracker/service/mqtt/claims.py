"""Asking a broker whether another device goes by a name. A retained `online` alone may be a dead one's."""

from __future__ import annotations

from edge_tracker.config.names import topic
from edge_tracker.service.health import REPORT_SECONDS
from edge_tracker.service.mqtt.broker import Connection

ANSWER_SECONDS = 2.0
CLAIM = "claim"
"""A device that hears a message on this topic of its own sends its health again."""


def is_taken(connection: Connection, name: str) -> bool:
    """Also tells that device that it has a twin."""
    return _seems_online(connection, name) and _answers(connection, name, "twin", ANSWER_SECONDS)


def is_in_use(connection: Connection, name: str) -> bool:
    """It waits long enough for a regular report, which every release sends."""
    return _seems_online(connection, name) and _answers(connection, name, "", REPORT_SECONDS + ANSWER_SECONDS)


def _seems_online(connection: Connection, name: str) -> bool:
    availability = topic(name, "availability")
    return connection.retained([availability, topic(name, "health")]).get(availability) == b"online"


def _answers(connection: Connection, name: str, claim: str, seconds: float) -> bool:
    def heard(leaf: str) -> list[bytes]:
        return [bytes(message.payload) for message in connection.received if message.topic == topic(name, leaf)]

    connection.send(topic(name, CLAIM), claim, retain=False)
    connection.wait(lambda: bool(heard("health")) or b"offline" in heard("availability"), seconds)
    return bool(heard("health"))
