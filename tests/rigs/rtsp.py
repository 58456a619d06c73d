"""A real RTSP server on loopback that loops a video."""

import json
import subprocess
import time
from contextlib import ExitStack

from tests.rigs.places import RIGS
from tests.rigs.processes import eventually, free_port, listening, running


class RtspCamera:
    def __init__(self, folder, video, *, password=None, transport="tcp", certificate=None):
        self.video, self.port, self._config = video, free_port(), folder / "mediamtx.yml"
        self.url = f"rtsp://127.0.0.1:{self.port}/cam"
        reader = {"user": "ann", "pass": password} if password else {"user": "any"}
        settings = {
            "logLevel": "error",
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": [transport],
            **dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False),
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                reader | {"permissions": [{"action": "read"}]},
            ],
            "paths": {"cam": {}},
        }
        self._feed = "-rtsp_transport", transport, self.url
        if transport == "udp":
            even = free_port() // 2 * 2
            settings |= {"rtpAddress": f"127.0.0.1:{even}", "rtcpAddress": f"127.0.0.1:{even + 1}"}
        if certificate:
            place = f"127.0.0.1:{free_port()}"
            settings |= {"rtspEncryption": "optional", "rtspsAddress": place}
            settings |= {"rtspServerCert": str(certificate[0]), "rtspServerKey": str(certificate[1])}
            self.url = f"rtsps://{place}/cam"
        self._config.write_text(json.dumps(settings))
        self._processes = ExitStack()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.server = self._processes.enter_context(running(RIGS / "conda/bin/mediamtx", self._config))
        eventually(lambda: listening(self.port))
        feed = "ffmpeg", "-nostdin", "-re", "-stream_loop", -1, "-i", self.video, "-c", "copy", "-f", "rtsp"
        self._processes.enter_context(running(*feed, *self._feed, stderr=subprocess.DEVNULL))

    def stop(self):
        self._processes.close()

    def reboot(self, seconds):
        self.stop()
        time.sleep(seconds)
        self.start()
