"""Which certificate an `https://` or `rtsps://` camera must show before it is sent a password."""

from __future__ import annotations

import hashlib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlsplit

from edge_tracker.errors import InputError
from edge_tracker.sources.source import ADDRESS, Source

TLS_PORTS = {"https": 443, "rtsps": 322}
OUT_OF_DATE = 9, 10
"""OpenSSL's codes for a certificate that is not yet, or no longer, valid."""

Place = tuple[str, int]


@contextmanager
def trusting(source: Source, timeout: float) -> Iterator[dict[str, str]]:
    """FFmpeg's options for a verified connection.

    FFmpeg gives no reason for a refusal and takes no fingerprint, so the certificate is first looked at from here.
    """
    # The wheels look for the system's authorities where Red Hat keeps them. A plain address may redirect to TLS.
    authorities = ssl.get_default_verify_paths().cafile
    options = {"tls_verify": "1"} | ({"ca_file": authorities} if authorities else {})
    if not (place := _tls_place(source)):
        yield options
        return
    try:
        certificate = _certificate_to_pin(place, source.fingerprint, timeout)
        name = certificate and _name_in(certificate, place, timeout)
    except ssl.SSLError as error:
        raise InputError(f"no secure connection can be made ({error.reason or 'it hung up'})") from None
    except OSError as error:
        raise InputError(error.strerror or "it stopped answering") from None
    if not (certificate and name):
        yield options
        return
    with NamedTemporaryFile("w", suffix=".pem") as file:
        print(certificate, file=file, flush=True)
        yield options | {"ca_file": file.name, "verifyhost": name}


def _tls_place(source: Source) -> Place | None:
    parts = ADDRESS.fullmatch(source.address)
    if not parts or not (usual_port := TLS_PORTS.get(parts["scheme"].lower())):
        if source.fingerprint is not None:
            raise InputError("#sha256= needs an address that starts with https:// or rtsps://")
        return None
    try:
        host = urlsplit(f"//{parts['host']}")
        return str(host.hostname), host.port or usual_port
    except ValueError as error:
        raise InputError(str(error)) from None


def _certificate_to_pin(place: Place, pinned: str | None, timeout: float) -> str | None:
    """As PEM, or None if an authority vouches for the camera and nothing is pinned."""
    distrust = ""
    if pinned is None:
        try:
            _handshake(ssl.create_default_context(), place, timeout)
            return None
        except ssl.SSLCertVerificationError as error:
            distrust = error.verify_message
    certificate = ssl.get_server_certificate(place, timeout=timeout)
    found = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()
    if found == pinned:
        return certificate
    if pinned is None:
        raise InputError(
            f"its certificate is not trusted ({distrust}); if this is your camera, end its address with #sha256={found}"
        )
    raise InputError(f"its certificate is not the one in the address; if you have replaced it, use #sha256={found}")


def _name_in(certificate: str, place: Place, timeout: float) -> str:
    """FFmpeg insists on a matching name, and a camera's own certificate seldom names its address."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(cadata=certificate)
    try:
        fields = _handshake(context, place, timeout)
    except ssl.SSLCertVerificationError as error:
        remedy = "; renew it, or set this device's clock" if error.verify_code in OUT_OF_DATE else ""
        raise InputError(f"its certificate cannot be used ({error.verify_message}){remedy}") from None
    names = [name for kind, name in fields.get("subjectAltName", ()) if kind in ("DNS", "IP Address")]
    names += [name for part in fields["subject"] for kind, name in part if kind == "commonName"]
    if not names:
        raise InputError("its certificate holds no name; have the camera make a new one")
    return str(names[0]).replace("*", "any")


def _handshake(context: ssl.SSLContext, place: Place, timeout: float) -> dict[str, Any]:
    with socket.create_connection(place, timeout) as link, context.wrap_socket(link, server_hostname=place[0]) as tls:
        return tls.getpeercert() or {}
