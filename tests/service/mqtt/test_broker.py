import socket
import threading
import tomllib

import pytest

from edge_tracker.config import validate_config
from edge_tracker.errors import InputError
from edge_tracker.service.mqtt.broker import Connection, try_login
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import eventually, free_port

PASSWORD = "s3cret@ :/#%?$!é"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Mosquitto(tmp_path_factory.mktemp("tls") / "broker", login=("ann", PASSWORD), tls=True) as broker:
        yield broker


def dial(broker, **changes):
    settings = {"host": "127.0.0.1", "port": broker.guarded_port, "username": "ann", "password": PASSWORD}
    settings = {
        key: value for key, value in (settings | {"ca_file": str(broker.certificate)} | changes).items() if value
    }
    return Connection(
        validate_config({"mqtt": settings}).mqtt.broker, "test", ("edge-tracker/hall/availability", "offline")
    )


def test_a_login_over_tls_publishes_and_leaves_a_will(guarded):
    heard, connection = guarded.listen(), dial(guarded)
    connection.send("edge-tracker/hall/availability", "online", retain=True)
    eventually(lambda: connection.exchange() or connection.idle)
    connection.close(cleanly=False)
    eventually(lambda: heard.all("availability") == ["online", "offline"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"password": "s3cret but wrong"}, "refused the login"),
        ({"ca_file": None, "tls": True}, "certificate is not trusted"),
        ({"host": "localhost"}, "certificate is not trusted .*Hostname mismatch"),
        ({"ca_file": "missing.pem"}, r"mqtt.ca_file .*missing.pem: No such file"),
        ({"ca_file": None}, "are mqtt.port and mqtt.tls right"),
    ],
)
def test_each_failure_is_named_without_the_password(guarded, changes, cause):
    with pytest.raises(InputError, match=f"^broker .*{cause}") as caught:
        dial(guarded, **changes)
    assert "s3cret" not in str(caught.value)


def test_a_closed_port_is_named(guarded):
    with pytest.raises(InputError, match="Connection refused"):
        dial(guarded, port=free_port())


@pytest.mark.parametrize(
    ("keys", "port", "encrypted"),
    [("", 1883, False), ("tls = true", 8883, True), ("port = 8883", 8883, True), ('ca_file = "a"', 8883, True)],
)
def test_a_certificate_or_its_port_means_tls(keys, port, encrypted):
    settings = validate_config(tomllib.loads(f"[mqtt]\n{keys}")).mqtt.broker
    assert (settings.port, settings.tls) == (port, encrypted)


@pytest.mark.parametrize("refusal", [b"\x20\x02\x00\x01", b""], ids=["says so", "hangs up"])
def test_a_broker_without_mqtt_5_is_spoken_to_in_3_1_1(refusal):
    def serve():
        for answer in (refusal, b"\x20\x02\x00\x00"):
            with server.accept()[0] as link:
                versions.append(link.recv(999).partition(b"MQTT")[2][0])
                link.sendall(answer)

    versions = []
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        try_login(validate_config({"mqtt": {"host": "127.0.0.1", "port": server.getsockname()[1]}}).mqtt.broker)
    assert versions == [5, 4]
