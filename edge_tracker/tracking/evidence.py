"""The log odds that an unconfirmed layer is what the tracker looks for, from one look at it."""

from __future__ import annotations

import math
from typing import NamedTuple

from edge_tracker.tracking.background import Outline
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.traits import Traits

SMALLISH = 22, 45
"""Heights in working pixels that are less suspect where people have walked before."""
FALLING_PACE, WALKING_PACE = 1.8, 0.6


class Findings(NamedTuple):
    score: float
    """The judge's."""
    outline: Outline
    upset: float
    """How much of the view is unexplained."""
    frequented: bool
    """Whether anyone has been measured in this scene."""


def log_odds(layer: Layer, found: Findings, traits: Traits) -> float:
    odds = found.score + _size_odds(layer, found.frequented, traits) - _other_causes(found, traits)
    return odds + _gait_odds(layer) if traits.standing else odds


def _size_odds(layer: Layer, frequented: bool, traits: Traits) -> float:
    """A few pixels look like anything by chance."""
    size = math.log(layer.body.height * layer.in_view / (2 * traits.shortest))
    if not traits.standing:
        return traits.prior_odds + 2.4 * min(size - 0.3, 1)
    # A deer seen end on, or a patch of leaves, is easily a small person.
    allowance = frequented and SMALLISH[0] < layer.body.height < SMALLISH[1]
    return traits.prior_odds + 3.2 * min(size - 0.6, 0.7) + 4 * min(size, 0) + allowance


def _other_causes(found: Findings, traits: Traits) -> float:
    outline = found.outline
    ghost = 15 * max(0, 0.55 - outline.present)
    light = 12 * max(0, outline.see_through - 0.35)
    leaves = 0.2 * max(0, outline.clutter - 6)
    car = 35 * max(0, 0.47 - outline.upright) if traits.standing else 0
    gale = 10 * max(0, found.upset - 0.2)
    return ghost + light + leaves + car + gale


def _gait_odds(layer: Layer) -> float:
    """Snow falls. A person walks, even one who is half hidden."""
    falling = 4 * max(0, abs(layer.vy) / layer.body.height - FALLING_PACE)
    walking = abs(layer.vx) > WALKING_PACE * layer.body.height
    return walking * 1.5 * min(max(layer.distance_from(layer.origin) - 0.4, 0), 1) - falling
