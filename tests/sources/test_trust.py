import re
import subprocess

import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources import trust
from edge_tracker.sources.source import Source
from tests.rigs.webcam import Webcam, first_frame, picture, self_signed


def fingerprint(certificate):
    """As OpenSSL and browsers show it."""
    command = ["openssl", "x509", "-in", certificate[0], "-noout", "-fingerprint", "-sha256"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip().partition("=")[2]


@pytest.fixture(params=["self-signed", "with other names", "signed by its maker"])
def certificate(request, tmp_path):
    if request.param == "signed by its maker":
        authority, key = self_signed(tmp_path, "maker")
        return self_signed(tmp_path, "IPC", "-CA", authority, "-CAkey", key)
    names = ["-addext", "subjectAltName=DNS:*.maker.invalid"] if request.param == "with other names" else []
    return self_signed(tmp_path, "IPC", *names)


def test_an_unknown_certificate_gets_no_password_until_its_fingerprint_is_given(certificate):
    with Webcam(picture(), login=("ann", "s3cret"), certificate=certificate) as webcam:
        address = f"https://ann:s3cret@{webcam.address}"
        with pytest.raises(InputError, match="its certificate is not trusted") as caught:
            first_frame(Source(address))
        assert webcam.requests == 0 and "s3cret" not in str(caught.value)
        advised = re.search("#sha256=.*", str(caught.value))[0]
        for ending in (advised, f"/live?channel=1#SHA256={fingerprint(certificate)}"):
            assert first_frame(Source(address + ending)).size == (64, 48)


def test_another_certificate_than_the_pinned_one_is_refused(tmp_path):
    pinned = fingerprint(self_signed(tmp_path, "old"))
    with Webcam(picture(), certificate=self_signed(tmp_path)) as webcam:
        with pytest.raises(InputError, match="not the one in the address"):
            first_frame(Source(f"https://{webcam.address}/#sha256={pinned}"))
        assert webcam.requests == 0


def test_a_certificate_that_is_swapped_after_the_first_look_is_refused(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    genuine = self_signed(tmp_path / "old")
    monkeypatch.setattr(trust, "_certificate_to_pin", lambda *_: genuine[0].read_text())
    monkeypatch.setattr(trust, "_name_in", lambda *_: "IPC")
    with Webcam(picture(), certificate=self_signed(tmp_path)) as webcam:
        with pytest.raises(InputError):
            first_frame(Source(f"https://{webcam.address}/#sha256={fingerprint(genuine)}"))
        assert webcam.requests == 0


def test_a_certificate_from_one_of_the_systems_authorities_needs_nothing(tmp_path, monkeypatch):
    certificate = self_signed(tmp_path, "IPC", "-addext", "subjectAltName=IP:127.0.0.1")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    with Webcam(picture(), certificate=certificate) as webcam:
        assert first_frame(Source(f"https://{webcam.address}/")).size == (64, 48)


@pytest.mark.parametrize(
    ("address", "cause"), [("https://{}/", "no secure connection"), ("http://{}/#sha256=00", "needs an address")]
)
def test_a_camera_without_tls_is_named(address, cause):
    with Webcam(picture()) as webcam, pytest.raises(InputError, match=cause):
        first_frame(Source(address.format(webcam.address)))
