"""The config file, and its values."""

from edge_tracker.config.file import (
    MOST_BYTES,
    MOST_IN_ROOM,
    MOST_LINES,
    MOST_MASKS,
    MOST_ZONES,
    Config,
    load_config,
    read_config_text,
    validate_config,
)

__all__ = [
    "MOST_BYTES",
    "MOST_IN_ROOM",
    "MOST_LINES",
    "MOST_MASKS",
    "MOST_ZONES",
    "Config",
    "load_config",
    "read_config_text",
    "validate_config",
]
