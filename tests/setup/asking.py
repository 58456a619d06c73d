"""What the page asks of the server, without a browser."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit


def ask(address, method="GET", body=None):
    parts = urlsplit(address)
    link = HTTPConnection(parts.netloc, timeout=30)
    link.request(method, parts.path, body if body is None or isinstance(body, bytes) else json.dumps(body))
    with link.getresponse() as answer:
        answer.body = answer.read()
    return answer


def read(address):
    return json.loads(ask(address).body)


def status(setup):
    return json.loads(ask(setup.address + "tabs/1/draft", "PUT", edit_of(setup)).body)["status"]


def edit_of(setup, **changes):
    settings = read(setup.address + "saved")["settings"]
    return {"before": settings, "after": settings | changes}
