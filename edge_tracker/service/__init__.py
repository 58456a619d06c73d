"""Everything around the tracker that touches a clock, a file or the network."""

from pathlib import Path

INSTALLED_CONFIG = Path("/etc/edge-tracker/config.toml")
