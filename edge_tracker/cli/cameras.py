"""Choosing among the cameras that are installed on this device."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from edge_tracker.errors import InputError
from edge_tracker.installed import MAIN, further_cameras, installed_camera
from edge_tracker.service import INSTALLED_CONFIG

log = logging.getLogger(__name__)


def add_camera_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="NAME", help=f"which of the installed cameras is meant (default: {MAIN})")


def chosen_config(args: argparse.Namespace) -> Path:
    config: Path = args.config
    if config != INSTALLED_CONFIG:
        _refuse_both(args, "--config")
        return config
    return installed_camera(args.camera).config if _names_one(args) else config


def chosen_state(args: argparse.Namespace) -> Path | None:
    state: Path | None = args.state
    if state:
        _refuse_both(args, "--state")
        return state
    return installed_camera(args.camera).state if _names_one(args) else None


def _refuse_both(args: argparse.Namespace, option: str) -> None:
    if args.camera is not None:
        raise InputError(f"give either --camera or {option}")


def _names_one(args: argparse.Namespace) -> bool:
    if args.camera is None and (further := further_cameras()):
        log.info("This is for the camera %s. Choose %s with --camera.", MAIN, " or ".join(further))
    return args.camera is not None
