"""Certificates made as `man mosquitto-tls` says: no key usage, and the host in the common name alone."""

import ssl
import subprocess

import pytest

from edge_tracker.config import validate_config
from edge_tracker.errors import InputError
from edge_tracker.service.mqtt.broker import try_login
from tests.rigs.mosquitto import Mosquitto

KEY = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"


@pytest.fixture(autouse=True)
def as_strict_as_python_3_13(monkeypatch):
    def strict(**options):
        context = usual(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    usual = ssl.create_default_context
    monkeypatch.setattr(ssl, "create_default_context", strict)


@pytest.mark.parametrize(
    ("name", "host", "authority", "cause"),
    [
        ("localhost", "localhost", "ca.crt", None),
        ("127.0.0.1", "127.0.0.1", "ca.crt", None),
        ("127.0.0.2", "127.0.0.1", "ca.crt", "IP address mismatch"),
        ("elsewhere", "localhost", "ca.crt", "Hostname mismatch"),
        ("127.0.0.1", "127.0.0.1", "other.crt", "not trusted"),
    ],
)
def test_the_verdict_is_that_of_mosquitto_pub(tmp_path, name, host, authority, cause):
    broker, folder = Mosquitto(tmp_path / "broker", login=("ann", "secret"), tls=True), tmp_path / "broker"
    for command in (
        f"req -new -x509 -extensions v3_ca {KEY} -subj /CN=ca -keyout ca.key -out ca.crt",
        f"req -new -x509 -extensions v3_ca {KEY} -subj /CN=ca -keyout other.key -out other.crt",
        f"req -new {KEY} -subj /CN={name} -keyout key.pem -out server.csr",
        "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -CAcreateserial -out certificate.pem",
    ):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)
    keys = {"host": host, "port": broker.guarded_port, "username": "ann", "password": "secret", "ca_file": authority}
    settings = validate_config({"mqtt": keys}, folder).mqtt.broker
    with broker:
        theirs = f"mosquitto_pub -h {host} -p {broker.guarded_port} -u ann -P secret --cafile {authority} -t a -m b"
        assert bool(subprocess.run(theirs.split(), cwd=folder, capture_output=True).returncode) == bool(cause)
        if cause:
            with pytest.raises(InputError, match=cause):
                try_login(settings, "hall")
        else:
            try_login(settings, "hall")
