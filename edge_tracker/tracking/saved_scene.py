"""What a camera has learned, as plain arrays. It is a cache: a release may change its version and relearn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.frame import WORKING_PIXELS, Frame, Plane
from edge_tracker.tracking.background.figures import Figures
from edge_tracker.tracking.background.model import Background
from edge_tracker.tracking.layers.layer import Layer
from edge_tracker.tracking.layers.perspective import Perspective

VERSION = 2
MOST_ROWS = 1000
# The least and the most that each plane or column may hold.
LIMITS: dict[str, list[tuple[float, float]]] = {
    "luma": [(-300, 3000), (0.1, 5000), (-300, 3000), (0, np.inf)],
    "chroma": [(-2000, 2000), (-2000, 2000), (0.1, 5000)],
    "heights": [(-10, 20), (-10, 20), (0.001, 50), (0.1, 10), (-np.inf, np.inf)],
    "occupants": [(-1000, 2000), (-1000, 2000), (2, 5000), (0.1, 10), (-np.inf, np.inf), (-20, 20)],
}


@dataclass(frozen=True, eq=False)
class SavedScene:
    kind: str
    luma: NDArray[np.float32]
    chroma: NDArray[np.float32]
    heights: NDArray[np.float32]
    """The samples of the perspective."""
    occupants: NDArray[np.float32]
    """Whoever was keeping still: x, y, height, stretch, angle and log odds."""
    presumed: Plane
    """Where the background shows one of them."""

    @classmethod
    def of(cls, kind: str, background: Background, perspective: Perspective, layers: list[Layer]) -> SavedScene:
        still = [(layer.body, layer.belief.log_odds) for layer in layers if layer.id and not layer.moving]
        rows = [(body.x, body.y, body.height, body.stretch, body.angle, log_odds) for body, log_odds in still]
        heights, occupants = np.array(perspective.samples, np.float32), np.array(rows, np.float32)
        nobody = np.zeros(background.chroma.shape[1:], np.uint8)
        presumed = background.figures.mask if background.figures else nobody
        return cls(kind, background.luma, background.chroma, heights.reshape(-1, 5), occupants.reshape(-1, 6), presumed)

    @cached_property
    def background(self) -> Background:
        background = Background(Frame(self.luma[0].astype(np.uint8), self.presumed, self.presumed, 0, (0, 0)))
        background.luma, background.chroma, background.figures = self.luma, self.chroma, Figures(self.presumed)
        return background

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {name: np.array(value) for name, value in {"version": VERSION, **asdict(self)}.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> SavedScene:
        """The kernels trust these arrays, so every shape and value is checked."""
        try:
            if np.asarray(arrays["version"]).tolist() != VERSION:
                raise InputError("it was learned by another version")
            luma, chroma, heights, occupants = (np.array(arrays[name], np.float32, order="C") for name in LIMITS)
            _, rows, columns = luma.shape
            presumed = np.array(arrays["presumed"], np.uint8, order="C")
            whole = (
                chroma.shape == (3, rows / 2, columns / 2) == (3, *presumed.shape)
                and 0 < rows * columns <= WORKING_PIXELS
            )
            for values, limits in zip((luma, chroma, heights.T, occupants.T), LIMITS.values(), strict=True):
                for part, (least, most) in zip(values, limits, strict=True):
                    whole &= bool((np.isfinite(part) & (part >= least) & (part <= most)).all())
            if whole and all(table.ndim == 2 and len(table) <= MOST_ROWS for table in (heights, occupants)):
                return cls(str(arrays["kind"]), luma, chroma, heights, occupants, presumed)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            pass
        raise InputError("it is damaged")
