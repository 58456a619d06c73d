"""One object in the scene."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from edge_tracker.kernels.patch import Body
from edge_tracker.kernels.wsl import Wsl

Bounds = tuple[float, float, float, float]


@dataclass(slots=True, eq=False)
class Layer:
    """A body with its motion, its appearance and the evidence for it, in pixels of the working size."""

    body: Body
    pose: int
    look: Wsl
    born: float
    origin: Body
    id: int = 0
    """0 until it is confirmed."""
    looks: dict[int, tuple[Wsl, float]] = field(default_factory=dict)
    """The appearance of each other pose, and when it was last worn."""
    vx: float = 0.0
    vy: float = 0.0
    heading: float = 0.0
    in_view: float = 1.0
    own: float = 1.0
    support: float = 1.0
    likeness: float = 0.0
    belief: float = 0.0
    score: float = 0.0
    merit: float = 0.0
    trusted: bool = False
    doubt: float = 0.0
    hidden_for: float = 0.0
    seen_at: float = 0.0
    moved_at: float = 0.0
    stature: float = 1.0
    measured: Body | None = None
    returning_of: int | None = None
    path: deque[tuple[float, Bounds]] = field(default_factory=lambda: deque(maxlen=256))
    debug: dict = field(default_factory=dict)

    @property
    def bounds(self) -> Bounds:
        return bounds_of(self.body)


def bounds_of(body: Body) -> Bounds:
    """Left, top, right and bottom."""
    width = body.height * body.stretch * body.pose.width
    cosine, sine = abs(math.cos(body.angle)), abs(math.sin(body.angle))
    across = math.hypot(width * cosine, body.height * sine) / 2
    down = math.hypot(width * sine, body.height * cosine) / 2
    return body.x - across, body.y - down, body.x + across, body.y + down


def area(box: Bounds) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def shared_area(a: Bounds, b: Bounds) -> float:
    across = min(a[2], b[2]) - max(a[0], b[0])
    return across * max(0, min(a[3], b[3]) - max(a[1], b[1])) if across > 0 else 0


def overlap(a: Bounds, b: Bounds) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared)
