"""A real broker on loopback, and a subscriber that remembers what it hears."""

import getpass
import json
import os
import shutil
import subprocess
import threading
import uuid

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.rigs.processes import eventually, free_port, listening

PROGRAM = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")


class Mosquitto:
    """`port` is open to all. With a `login`, `guarded_port` needs it, and speaks TLS if asked; or it has an `acl`."""

    def __init__(self, folder, *, login=None, tls=False, persistent=False, acl=None):
        folder.mkdir()
        self.port, self.guarded_port = free_port(), free_port()
        self.certificate, self._config = folder / "certificate.pem", folder / "mosquitto.conf"
        self._listeners = []
        lines = ["per_listener_settings true", f"user {getpass.getuser()}", "set_tcp_nodelay true"]
        lines += ["max_queued_messages 0"]
        if persistent:
            lines += ["persistence true", f"persistence_location {folder}/"]
        lines += [f"listener {self.port} 127.0.0.1", "allow_anonymous true"]
        if acl is not None:
            self.acl = folder / "acl"
            self.acl.write_text(acl)
            lines += [f"listener {self.guarded_port} 127.0.0.1", "allow_anonymous true", f"acl_file {self.acl}"]
        if login:
            subprocess.run(["mosquitto_passwd", "-b", "-c", folder / "passwords", *login], check=True)
            lines += [f"listener {self.guarded_port} 127.0.0.1", f"password_file {folder / 'passwords'}"]
        if tls:
            request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
            files = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "key.pem", "-out", self.certificate
            subprocess.run([*request.split(), *files], check=True, capture_output=True)
            lines += [f"certfile {self.certificate}", f"keyfile {folder / 'key.pem'}"]
        self._config.write_text("\n".join(lines) + "\n")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for listener in self._listeners:
            listener.close()

    @property
    def section(self):
        return f'[mqtt]\nhost = "127.0.0.1"\nport = {self.port}\n'

    def start(self):
        assert PROGRAM, "mosquitto is not installed; `make test` installs it"
        self.process = subprocess.Popen([PROGRAM, "-c", self._config], stderr=subprocess.DEVNULL)
        eventually(lambda: listening(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def listen(self, name="hall"):
        self._listeners.append(Listener(self.port, name))
        return self._listeners[-1]


class Listener:
    """Its session lasts, so a persistent broker keeps messages for it across a restart."""

    def __init__(self, port, name):
        self.messages, self._prefix = [], f"edge-tracker/{name}/"
        subscribed = threading.Event()
        self._client = client = Client(CallbackAPIVersion.VERSION2, uuid.uuid4().hex, clean_session=False)
        client.reconnect_delay_set(0.05, 0.05)
        client.on_connect = lambda _c, _d, flags, *_: flags.session_present or client.subscribe("#", 1)
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _c, _d, message: self.messages.append(message)
        client.connect("127.0.0.1", port)
        client.loop_start()
        assert subscribed.wait(30)

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()

    def send(self, leaf, payload="", *, retain=False):
        topic = leaf if leaf.startswith(("homeassistant", "edge-tracker/")) else self._prefix + leaf
        self._client.publish(topic, payload, 1, retain).wait_for_publish(30)

    def all(self, leaf):
        payloads = [message.payload for message in list(self.messages) if message.topic == self._prefix + leaf]
        return [json.loads(payload) if payload[:1] == b"{" else payload.decode() for payload in payloads]

    def last(self, leaf):
        return next(reversed(self.all(leaf)), None)

    def until(self, leaf, seconds=30, **wanted):
        """Wait until the latest message on a topic has these values."""

        def matching():
            latest = self.last(leaf)
            return latest if latest and wanted.items() <= latest.items() else None

        return eventually(matching, seconds)

    def crossings(self):
        return [event for event in self.all("events") if event["type"] == "line_crossed"]

    def announcements(self):
        configs = [message for message in list(self.messages) if message.topic.endswith("/config")]
        return [json.loads(message.payload or "null") for message in configs]
