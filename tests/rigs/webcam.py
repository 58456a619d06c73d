"""A network camera on loopback that serves MJPEG over HTTP, and can freeze, hang up or change size."""

import base64
import itertools
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


class Webcam(ThreadingHTTPServer):
    def __init__(self, images, *, login=None, fps=25):
        super().__init__(("127.0.0.1", 0), Handler)
        self.login, self.fps, self.frozen = login, fps, False
        self.address = f"127.0.0.1:{self.server_port}"
        self.show(images)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.pictures = None
        self.shutdown()
        self.server_close()

    def show(self, images):
        """Hang up on whoever is watching, and loop these from now on."""
        self.pictures = [cv2.imencode(".jpg", image)[1].tobytes() for image in images]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera, pictures = self.server, self.server.pictures
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode(errors="replace")
        refused = camera.login and given != ":".join(camera.login)
        self.send_response(401 if refused else 200)
        self.send_header("WWW-Authenticate", 'Basic realm="camera"')
        self.send_header("Content-Type", "multipart/x-mixed-replace;boundary=frame")
        self.end_headers()
        with suppress(OSError):
            for picture in () if refused else itertools.cycle(pictures):
                if camera.pictures is not pictures:
                    return
                if not camera.frozen:
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture)
                    self.wfile.write(head + picture + b"\r\n")
                time.sleep(1 / camera.fps)

    def log_message(self, *_):
        pass
