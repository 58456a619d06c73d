"""`edge-tracker setup`: a page on which to aim the camera and draw zones and lines."""

from __future__ import annotations

import argparse
import ipaddress
import logging
import secrets
import signal
import socket

from edge_tracker.cli import add_config_argument, add_state_argument
from edge_tracker.cli.cameras import add_camera_argument, chosen_config

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_camera_argument(parser)
    add_config_argument(parser, "it need not exist yet")
    add_state_argument(parser)
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 opens the page to your network (default: this device only)"
    )
    parser.add_argument("--port", type=int, default=8765, help="0 takes any free one (default: 8765)")


def run(args: argparse.Namespace) -> None:
    from edge_tracker.setup.config_file import ConfigFile
    from edge_tracker.setup.handover import Handover
    from edge_tracker.setup.session import Session
    from edge_tracker.setup.web import Server, application

    file, token = ConfigFile(chosen_config(args)), secrets.token_hex(12)
    handover = Handover(file.path, file.load())
    session = Session(file, handover, args.state)
    # Also when the SSH connection drops, or a paused service would stay paused.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: session.finish())
    with Server(args.host, args.port) as server, handover, session, server.serving(application(session, token)):
        _announce(str(server.server_address[0]), server.server_port, token)
        session.wait()


def _announce(host: str, port: int, token: str) -> None:
    address, device = ipaddress.ip_address(host), socket.gethostname()
    host = f"[{host}]" if address.version == 6 else host
    print(f"http://{f'{device}.local' if address.is_unspecified else host}:{port}/{token}/", flush=True)
    if address.is_loopback:
        log.info("Open that address. From another computer, first run: ssh -N -L %d:%s:%d %s", port, host, port, device)
    else:
        log.info("Open that address. Whoever has it can see the camera, and the connection is not encrypted.")
    log.info("Press Finish on the page, or Ctrl-C here, when you are done.")
