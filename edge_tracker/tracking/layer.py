"""One object in the scene."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from edge_tracker.kernels.body import Body
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking.boxes import Bounds

CONFIRMED_RANK = 1e18
MOVING_PACE = 0.12
LONGEST_PATH = 256


@dataclass(slots=True, eq=False)
class Layer:
    """A body with its motion, its appearance and the evidence for it, in pixels of the working size."""

    body: Body
    pose: int
    look: Wsl
    born: float
    box: Bounds
    origin: tuple[float, float]
    id: int = 0
    """0 until it is confirmed."""
    returning_of: int | None = None
    path: deque[tuple[float, Bounds]] = field(default_factory=lambda: deque(maxlen=LONGEST_PATH))
    """Where it has been while unconfirmed."""

    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0
    heading: float = 0.0
    on_course: bool = False
    """It stands clear and was found where it was expected, so the next frame needs no search."""
    lying: bool = False
    searched_at: float = -math.inf

    looks: dict[int, tuple[Wsl, float]] = field(default_factory=dict)
    """The appearance in each other pose, and when it was last worn."""
    signature: list[float] | None = None
    """Its colours when it last stood clear and plainly was what the tracker looks for."""
    met: set[int] = field(default_factory=set)
    """The ids that it has overlapped since it last stood clear."""
    companion: Layer | None = None
    """The other half of the pair that it was parted from."""
    stature: float = 1.0
    """Its height against the usual one at its spot."""
    measured_at: tuple[float, float] = (math.inf, math.inf)

    in_view: float = 1.0
    """The share of its silhouette that is in the picture and not masked."""
    own: float = 1.0
    """The share that is in view and under no other layer."""
    support: float = 1.0
    """How much of its own share is foreground."""
    likeness: float = 0.0
    """How well its appearance matched in the last search."""
    shape_error: float = 0.05
    look_error: float = 0.0025
    usual_size: bool = False
    """Its height is the one that the scene has learned for its spot. Vehicles have none."""
    score: float = 0.0
    """The recent log odds that it sits on one whole object of the right kind and size."""

    belief: float = 0.0
    """Evidence gathered towards confirmation, in log odds times seconds."""
    merit: float = 0.0
    """About how long it has been seen clear and moving. This buys it time when it is hidden or still."""
    doubt: float = 0.0
    """Seconds without support."""
    hidden_for: float = 0.0
    weighed_at: float = 0.0
    seen_at: float = 0.0
    stirred_at: float = 0.0
    plain_at: float = -math.inf
    """When it last plainly had the right shape."""
    limb_at: float = -math.inf
    """When it last might have been part of a larger layer."""

    @property
    def pace(self) -> float:
        """Body heights per second."""
        return math.hypot(self.vx, self.vy) / self.body.height

    def distance_from(self, place: tuple[float, float]) -> float:
        """In body heights."""
        return math.hypot(self.body.x - place[0], self.body.y - place[1]) / self.body.height
