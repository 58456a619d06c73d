"""Where the installer puts each of a device's cameras. The units in systemd/ name the same places."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from edge_tracker.errors import InputError

CONFIG_FOLDER = Path("/etc/edge-tracker")
INSTALLED_STATE = Path("/var/lib/edge-tracker")
MAIN = "main"


@dataclass(frozen=True, slots=True)
class Installed:
    camera: str = MAIN

    @property
    def config(self) -> Path:
        return CONFIG_FOLDER / ("" if self.camera == MAIN else self.camera) / "config.toml"

    @property
    def state(self) -> Path:
        return INSTALLED_STATE if self.camera == MAIN else Path(f"{INSTALLED_STATE}-{self.camera}")

    @property
    def unit(self) -> str:
        return "edge-tracker.service" if self.camera == MAIN else f"edge-tracker@{self.camera}.service"


def further_cameras() -> list[str]:
    return sorted(path.parent.name for path in CONFIG_FOLDER.glob("*/config.toml"))


def installed_camera(name: str) -> Installed:
    try:
        any(CONFIG_FOLDER.iterdir())
    except OSError as error:
        hint = "try sudo" if isinstance(error, PermissionError) else "--camera is for an installed service"
        raise InputError(f"{CONFIG_FOLDER}: {error.strerror}; {hint}") from None
    if name not in (names := [MAIN, *further_cameras()]):
        raise InputError(
            f"there is no camera {name!r}, only {', '.join(names)}; add one with: sudo tools/install --camera NAME"
        )
    return Installed(name)


def installed_in(folder: Path) -> Installed | None:
    """The camera whose config lies in this folder."""
    folder, root = folder.resolve(), CONFIG_FOLDER.resolve()
    return Installed() if folder == root else Installed(folder.name) if folder.parent == root else None
