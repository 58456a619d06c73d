"""The HTTP side. Every address starts with the token, so the page's relative links carry it and no cookie is needed."""

from __future__ import annotations

import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any, get_args
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from bottle import Bottle, HTTPResponse, request, response, static_file
from pydantic import ValidationError

from edge_tracker.config import MOST_BYTES
from edge_tracker.drawing.views import ViewName
from edge_tracker.errors import InputError
from edge_tracker.setup.form import Edit
from edge_tracker.setup.session import Session

PAGE = Path(__file__).with_name("page")
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def application(session: Session, token: str) -> Bottle:
    def admit() -> None:
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            text = "Open the whole address that edge-tracker setup printed. It changes at every start.\n"
            raise HTTPResponse(text, 403, {"Content-Type": "text/plain"})
        session.visited_at = time.monotonic()

    def picture(tab: str, view: ViewName) -> HTTPResponse:
        jpeg = session.picture(tab, view)
        return HTTPResponse(jpeg, 200, {"Content-Type": "image/jpeg"}) if jpeg else HTTPResponse(status=204)

    def report() -> HTTPResponse:
        try:
            page = session.report()
        except InputError as error:
            text = f"There is no report yet. It shows what the service has counted, not this page's trial.\n\n{error}\n"
            return HTTPResponse(text, 404, {"Content-Type": "text/plain; charset=utf-8"})
        return HTTPResponse(page.encode(errors="replace"), 200, {"Content-Security-Policy": REPORT_POLICY})

    def finish() -> Iterator[str]:
        try:
            yield "Finished."
        finally:  # once the answer has been sent
            session.finish()

    app = Bottle()
    app.add_hook("before_request", admit)
    app.add_hook("after_request", lambda: response.headers.update(HEADERS | dict(response.headers)))
    app.install(_reporting_errors)
    app.get(f"/{token}", callback=lambda: HTTPResponse(status=303, Location=f"{token}/"))
    app.get(f"/{token}/", callback=lambda: static_file("index.html", PAGE))
    app.get(rf"/{token}/<name:re:\w+\.(?:css|js|svg)>", callback=lambda name: static_file(name, PAGE))
    tab = f"/{token}/tabs/<tab:re:[0-9a-f]{{1,32}}>"
    app.get(f"/{token}/saved", callback=session.saved)
    app.get(f"/{token}/report", callback=report)
    app.get(f"{tab}/picture/<view:re:{'|'.join(get_args(ViewName))}>", callback=picture)
    app.put(f"{tab}/draft", callback=lambda tab: session.try_out(tab, _edit()))
    app.put(f"{tab}/saved", callback=lambda tab: session.save(tab, _edit()))
    app.post(f"{tab}/leave", callback=session.leave)
    app.post(f"/{token}/broker", callback=lambda: session.try_broker(_edit()))
    app.post(f"/{token}/finish", callback=finish)
    return app


def _edit() -> Edit:
    if not 0 < request.content_length <= 2 * MOST_BYTES:
        raise InputError("the settings are missing or too large")
    try:
        return Edit.model_validate_json(request.body.read())
    except ValidationError as errors:  # its own text would repeat the input, password and all
        raise InputError(f"the page sent settings that cannot be read: {errors.errors()[0]['msg']}") from None


def _reporting_errors(route: Callable[..., Any]) -> Callable[..., Any]:
    def guarded(**parts: str) -> Any:
        try:
            return route(**parts)
        except InputError as error:
            return HTTPResponse({"error": str(error)}, 400)

    return guarded


class _Handler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, format: str, *args: Any) -> None:
        """Silent, since every line would hold the token."""


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 32

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError, TypeError) as error:
            raise InputError(f"cannot listen on {host} port {port}: {error}; choose another --host or --port") from None

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Browsers open connections that they never use, or drop. Errors in a route are printed by bottle."""

    @contextmanager
    def serving(self, app: Bottle) -> Iterator[None]:
        self.set_app(app)
        threading.Thread(target=self.serve_forever, args=(0.1,), name="web", daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()
