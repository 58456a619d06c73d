"""Trying a config, its camera and its broker."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import cv2

from edge_tracker.config import Config, load_config
from edge_tracker.config.names import topic
from edge_tracker.config.settings import Broker
from edge_tracker.drawing import draw_layout
from edge_tracker.errors import InputError
from edge_tracker.files import write_atomically
from edge_tracker.service.mqtt.broker import try_login, visit
from edge_tracker.service.mqtt.doors import Doors
from edge_tracker.service.room import describe_doubts
from edge_tracker.sources.camera import try_out
from edge_tracker.sources.pictures import for_drawing
from edge_tracker.tracking.layers.shapes import ShapeModel

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png")


def check(path: Path, picture: Path | None) -> None:
    """Print what works, and raise one InputError for all that does not."""
    if picture and picture.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"cannot write {picture}: a picture's name must end in .jpg or .png")
    config = load_config(path)
    ShapeModel.load(config.shape)
    print(f"config: ok; zones: {len(config.zones)}, lines: {len(config.lines)}, ignore masks: {len(config.ignore)}")
    failures = []
    for attempt in (partial(_try_camera, config, picture), partial(_try_broker, config)):
        try:
            print(attempt())
        except InputError as error:
            failures.append(str(error))
    if failures:
        raise InputError("; ".join(failures))


def _try_camera(config: Config, picture: Path | None) -> str:
    if config.camera.source is None and not picture:
        return "camera: none, which serves `track` but not `run`"
    frame = try_out(config.source)
    if picture:
        image = draw_layout(for_drawing(frame), config.layout)
        write_atomically(picture, cv2.imencode(picture.suffix, image)[1].tobytes())
    return f"camera {config.source}: ok; {frame.size[0]}x{frame.size[1]}" + (f", drawn in {picture}" if picture else "")


def _try_broker(config: Config) -> str:
    if not config.mqtt:
        return "broker: none, so `run` prints the events"
    try_login(config.mqtt.broker, config.device_name)
    verdict = f"broker {config.mqtt.broker}: ok; topics start with {topic(config.device_name, '')}"
    return f"{verdict}\n{_try_doors(config.mqtt.broker, config.room.others)}" if config.room.others else verdict


def _try_doors(broker: Broker, others: list[str]) -> str:
    doors, connection = Doors(others), visit(broker)
    for place, payload in connection.retained(list(doors.topics)).items():
        doors.hear(place, payload, 0, retained=True)
    connection.close(cleanly=True)
    if absent := doors.absent(0):
        raise InputError(f"room.others: {describe_doubts(absent)}")
    return f"other doors: ok; {len(others)} online"
