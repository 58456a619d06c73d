"""One object in the scene. Each of its parts is written by one module, and read by any."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from edge_tracker.kernels.body import Body
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking.boxes import Bounds

MOVING_PACE = 0.12
LONGEST_PATH = 256

Signature = list[float]
"""Mean Y, U and V, and their weight, in four bands from head to foot."""


@dataclass(slots=True)
class Fit:
    """Its appearance, and how the last frame bore it out. Written by `fitting`."""

    pose: int
    look: Wsl
    looks: dict[int, tuple[Wsl, float]] = field(default_factory=dict)
    """The appearance in each other pose, and when it was last used."""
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
    searched_at: float = -math.inf


@dataclass(slots=True)
class Motion:
    """Its course, and the warp that it relaxes to. Written by `motion`."""

    origin: tuple[float, float]
    path: deque[tuple[float, Bounds]] = field(default_factory=lambda: deque(maxlen=LONGEST_PATH))
    reported: bool = False
    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0
    heading: float = 0.0
    since: float | None = 0.0
    """How long after its birth its course begins. None while it is where the network put it, which is only rough."""
    on_course: bool = False
    """It stands clear and was found where it was expected, so the next frame needs no search."""
    stature: float = 1.0
    breadth: float = 1.0
    """Its height and stretch, against the usual ones at its spot."""
    lean: float = 0.0
    measured_at: tuple[float, float] = (math.inf, math.inf)


@dataclass(slots=True)
class Belief:
    """Whether it is there, and is what the tracker looks for. Written by `existence`."""

    weighed_at: float
    seen_at: float
    stirred_at: float
    hopeful_at: float
    """When the log odds were last above their floor."""
    log_odds: float = 0.0
    unseen: float = 0.0
    """What the log odds have lost while it was out of sight. They get it back when it is seen."""
    silhouette: float = 0.0
    """The recent log odds that its foreground is one whole object of the right kind and size."""
    plain_at: float = -math.inf
    """When its foreground last plainly had the right shape."""
    part_at: float = -math.inf
    """When it last might have been a piece of a larger layer."""
    detected_at: float = -math.inf
    detected_place: tuple[float, float] = (math.inf, math.inf)
    detections: int = 0
    """How often the network has seen it just after it stirred."""
    proven: bool = False
    """It has plainly been a person, and nobody has walked out of it since."""
    whole: bool = False
    """The network has drawn much the same box, so it is on no mere part of someone."""
    last_answer: float = -math.inf
    """The network's latest logit for it."""
    amid_clutter: bool = False
    """At that answer, the picture stirred more round it than in it."""
    was_other: bool = False
    """The network has taken it for an animal or a vehicle."""
    misses: int = 0
    """Since the network last saw it."""
    in_background: bool = False
    """The learned background shows it, so its foreground is presumed."""
    colours: Signature | None = None
    """As the network last saw it, or as it has since come to rest."""


@dataclass(slots=True)
class Inquiry:
    """What the network has not seen of it yet. Written by `attention`."""

    asked_at: float = -math.inf
    stirred: float = 0.0
    """Blocks in it that have stirred since, and that are no other layer's."""
    changed: float = 0.0
    """How many times its whole box has changed since, whoever by."""
    views: int = 0
    """Asked since it last stirred."""
    asks: int = 0


@dataclass(slots=True)
class Identity:
    """Written by `identity`."""

    returning_of: int | None = None
    signature: Signature | None = None
    """Its colours when it last stood clear."""
    met: set[int] = field(default_factory=set)
    """The ids that it has overlapped since."""


@dataclass(slots=True, eq=False)
class Layer:
    """In pixels of the working size."""

    body: Body
    box: Bounds
    born: float
    fit: Fit
    motion: Motion
    belief: Belief
    inquiry: Inquiry = field(default_factory=Inquiry)
    identity: Identity = field(default_factory=Identity)
    id: int = 0
    """0 until it is confirmed."""
    pace: float = 0.0
    """Body heights per second. Written by `motion`."""

    @property
    def moving(self) -> bool:
        return self.pace > MOVING_PACE

    @property
    def travel(self) -> float:
        return self.distance_from(self.motion.origin)

    def distance_from(self, place: tuple[float, float]) -> float:
        """In body heights."""
        return math.hypot(self.body.x - place[0], self.body.y - place[1]) / self.body.height
