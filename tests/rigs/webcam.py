"""A network camera on loopback that serves MJPEG over HTTP or HTTPS, and can stall, hang up or change size."""

import base64
import itertools
import ssl
import subprocess
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from edge_tracker.sources.camera import connect
from tests.rigs.videos import grainy


def picture(width=64, height=48):
    return [np.full((height, width, 3), 128, np.uint8)]


def first_frame(source):
    with closing(connect(source)) as frames:
        return next(frames)


def self_signed(folder, name="IPC", *options):
    """The files of a certificate and its key. Like a camera's own, it does not name the address."""
    files = folder / f"{name}.pem", folder / f"{name}.key"
    request = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN={name}"
    subprocess.run([*request.split(), *options, "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    return files


class Webcam(ThreadingHTTPServer):
    def __init__(self, images, *, login=None, fps=25, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.login, self.fps, self.frozen = login, fps, False
        self.requests, self._seeds = 0, itertools.count()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.address = f"127.0.0.1:{self.server_port}"
        self.show(images)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.pictures = None
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client may hang up at any time."""

    def show(self, images, *, grain=True):
        """Hang up on whoever is watching, and loop these from now on."""
        self.pictures, self.grain = list(images), grain

    def shoot(self, image):
        """Without fresh noise in every picture, the camera is frozen."""
        return cv2.imencode(".jpg", grainy(image, next(self._seeds)) if self.grain else image)[1].tobytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera, pictures = self.server, self.server.pictures
        camera.requests += 1
        if self.path.startswith("/snapshot"):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n" + camera.shoot(pictures[0]))
            return
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode(errors="replace")
        refused = camera.login and given != ":".join(camera.login)
        self.send_response(401 if refused else 200)
        self.send_header("WWW-Authenticate", 'Basic realm="camera"')
        self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=frame")
        self.end_headers()
        with suppress(OSError):
            for image in () if refused else itertools.cycle(pictures):
                if camera.pictures is not pictures:
                    return
                if not camera.frozen:
                    picture = camera.shoot(image)
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture)
                    self.wfile.write(head + picture + b"\r\n")
                time.sleep(1 / camera.fps)

    def log_message(self, *_):
        pass
