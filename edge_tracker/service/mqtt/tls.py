"""Verifying a broker's certificate as Mosquitto's own clients do."""

from __future__ import annotations

import ipaddress
import ssl
from typing import Any

from edge_tracker.config.settings import Broker
from edge_tracker.errors import InputError


def context_for(broker: Broker) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=broker.ca_file)
    except OSError as error:
        raise InputError(f"mqtt.ca_file {broker.ca_file}: {error.strerror}") from None
    # From Python 3.13 on, this demands extensions that a CA made by `man mosquitto-tls` lacks.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.check_hostname = _address(broker.host) is None  # or else `verify_address` does it
    return context


def verify_address(link: ssl.SSLSocket, host: str) -> None:
    """OpenSSL ignores an IP address in the common name, which is the only place where such a certificate has it."""
    if (address := _address(host)) is None:
        return
    certificate: Any = link.getpeercert()
    if alternatives := certificate.get("subjectAltName"):
        names = [name for kind, name in alternatives if kind == "IP Address"]
    else:
        names = [name for part in certificate.get("subject", ()) for kind, name in part if kind == "commonName"]
    if address not in map(_address, names):
        raise InputError(untrusted(f"IP address mismatch, certificate is not valid for {host!r}"))


def untrusted(why: str) -> str:
    return f"its certificate is not trusted ({why}); check mqtt.host and mqtt.ca_file"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip().partition("%")[0])
    except ValueError:
        return None
