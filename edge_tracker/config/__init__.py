"""The config file, and its values."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge_tracker.config.file import (
        MOST_BYTES,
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
    "MOST_LINES",
    "MOST_MASKS",
    "MOST_ZONES",
    "Config",
    "load_config",
    "read_config_text",
    "validate_config",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the daemon can have `settings` and `names` without pydantic.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.file"), name)
