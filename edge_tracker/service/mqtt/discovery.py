"""Describing this device to Home Assistant."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from edge_tracker import __version__
from edge_tracker.config.names import slug, topic
from edge_tracker.config.settings import MOST_IN_ROOM, Settings
from edge_tracker.history.database import encode

Component = dict[str, Any]

PEOPLE = {"state_class": "measurement", "icon": "mdi:account-multiple"}
HEALTH = {  # key in the health message -> name and unit
    "fps": ("Frame rate", "fps"),
    "cpu_ms_per_frame": ("CPU time per frame", "ms"),
    "dropped_frames": ("Dropped frames", "frames"),
    "events_lost": ("Lost events", "events"),
}


def discovery_topic(prefix: str, name: str) -> str:
    return f"{prefix}/device/edge_tracker_{slug(name)}/config"


def announcement(name: str, components: dict[str, Component], removed: Iterable[str]) -> str:
    """Home Assistant keeps an entity that is merely left out, so removed ones are listed with their platform alone."""
    device = f"edge_tracker_{slug(name)}"
    entities = {key: _platform(key) for key in removed}
    for key, component in components.items():
        online = [{"topic": topic(name, "availability")}, *component.get("availability", ())]
        entities[key] = _platform(key) | component | {"unique_id": f"{device}_{key}", "availability": online}
    return encode(
        {
            "device": {"identifiers": [device], "name": name, "model": "edge-tracker"},
            "origin": {"name": "edge-tracker", "sw_version": __version__},
            "components": entities,
        }
    )


def components(settings: Settings) -> dict[str, Component]:
    """Each key starts with the component's platform and a hyphen."""
    name, layout = settings.name, settings.layout
    state, health = topic(name, "state"), topic(name, "health")
    found = {
        "binary_sensor-occupancy": _occupancy("Occupancy", state, "value_json.count"),
        "sensor-count": _when_known("Count", state, "value_json.count") | PEOPLE,
        "sensor-status": _reading("Status", state, "value_json.status") | {"entity_category": "diagnostic"},
        "binary_sensor-problem": _reading("Problem", health, "'ON' if value_json.problems else 'OFF'")
        | {"device_class": "problem", "entity_category": "diagnostic", "json_attributes_topic": health}
        | {"json_attributes_template": "{{ {'problems': value_json.problems} | tojson }}"},
        "button-relearn": {"name": "Relearn the scene", "command_topic": topic(name, "relearn")}
        | {"entity_category": "config"},
    }
    for key, (label, unit) in HEALTH.items():
        found[f"sensor-{key}"] = _reading(label, health, f"value_json.{key}")
        found[f"sensor-{key}"] |= {"unit_of_measurement": unit, "entity_category": "diagnostic"}
    for zone in layout.zones:
        key, count = f"zone_{slug(zone)}", _lookup("zones", zone, "count")
        found[f"binary_sensor-{key}"] = _occupancy(f"{zone} occupancy", state, count)
        found[f"sensor-{key}"] = _when_known(f"{zone} count", state, count) | PEOPLE
        found[f"sensor-{key}_dwell"] = _when_known(f"{zone} dwell time", state, _lookup("zones", zone, "dwell_seconds"))
        found[f"sensor-{key}_dwell"] |= {"device_class": "duration", "unit_of_measurement": "s"}
    for line in layout.lines:
        for direction in ("in", "out"):
            total = _when_known(f"{line} {direction}", state, _lookup("lines", line, direction))
            found[f"sensor-line_{slug(line)}_{direction}"] = total | {"state_class": "total_increasing"}
            today = _when_known(f"{line} {direction} today", state, _lookup("today", line, direction))
            found[f"sensor-line_{slug(line)}_{direction}_today"] = today | {"state_class": "total_increasing"}
    if layout.lines or settings.others:
        found["number-room"] = _reading("Room count", state, "value_json.room")
        found["number-room"] |= {"command_topic": topic(name, "room/set"), "min": 0, "max": MOST_IN_ROOM, "mode": "box"}
    if settings.others:
        uncertain = _reading("Room count uncertain", state, "'ON' if value_json.get('room_uncertain') else 'OFF'")
        found["binary_sensor-room_uncertain"] = uncertain | {"device_class": "problem"}
    if settings.capacity:
        found["binary_sensor-full"] = _on_or_off("Full", state, "value_json.get('full')")
    return found


def placeholders(name: str, keys: Iterable[str]) -> dict[str, Component]:
    """The least that passes for a component of any platform."""
    unused = topic(name, "removed")
    return {key: {"name": "Removed", "state_topic": unused, "command_topic": unused} for key in keys}


def _platform(key: str) -> Component:
    return {"platform": key.partition("-")[0]}


def _lookup(group: str, name: str, key: str) -> str:
    """The name goes in as a quoted string, so none of its characters can act in the template."""
    return f"value_json.get('{group}', {{}}).get({json.dumps(name, ensure_ascii=False)}, {{}}).get('{key}')"


def _reading(label: str, source: str, value: str) -> Component:
    return {"name": label, "state_topic": source, "value_template": f"{{{{ {value} }}}}"}


def _when_known(label: str, source: str, value: str) -> Component:
    known = {"topic": source, "value_template": f"{{{{ 'offline' if {value} is none else 'online' }}}}"}
    return _reading(label, source, value) | {"availability": [known], "availability_mode": "all"}


def _occupancy(label: str, source: str, count: str) -> Component:
    return _on_or_off(label, source, count) | {"device_class": "occupancy"}


def _on_or_off(label: str, source: str, value: str) -> Component:
    switched = _reading(label, source, f"None if {value} is none else 'ON' if {value} else 'OFF'")
    return _when_known(label, source, value) | switched
