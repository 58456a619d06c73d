"""What each cue is worth, in log odds, and the limits at which they decide."""

from __future__ import annotations

LEAST, MENDS, CONFIRMS, SURE, MOST = -2.4, 1.0, 4.0, 7.0, 10.0
"""The log odds at which a track ends, a layer may continue a hidden one, becomes a track, and needs no more proof."""

# Per second, while it lasts.
ABSENT = 22.0
HIDDEN = {"upright": 4.0, "overhead": 25.0, "vehicle": 20.0}
REGAINED, FIDGETING, TOO_SMALL = 12.0, 0.7, 30.0
SMALL_STATURES = {"upright": (0.5, 0.35), "overhead": (0.6, 0.4), "vehicle": (0.45, 0.3)}
"""A child is taller than the first, and a hand or a pet is shorter than the second."""
SILHOUETTE_ALONE, SILHOUETTE_WITH_NETWORK, SILHOUETTE_OF_A_TRACK = 8.0, 4.0, 1.0
"""Times the log odds of one look, which count for at most STRONGEST_LOOK, since frames err alike."""
STRONGEST_LOOK = 3.0

# In the log odds of one look.
PRIOR = {"upright": -0.7, "overhead": 0.1, "vehicle": 0.3}
TRAVEL = {"overhead": 5.0, "vehicle": 1.5}
SEEN_ARRIVING = 2.0

# For each answer of the network.
EVEN_LOGIT = {"upright": -0.2, "overhead": -1.0}
EVEN_LOGIT_STILL, EVEN_LOGIT_LIVELY, SMALL_FIGURE = 0.15, -0.5, 1.4
"""For a figure in the background. Furniture is much commoner there than people, but does not stir by itself."""
CLUTTERED = -0.2, -0.4
"""Liveliness, as snow or rain gives it."""
PER_LOGIT, STRONGEST_ANSWER = 3.0, 4.5
LARGE_WALKER = 0.5
"""Even odds need less from a large figure that travels with the outline of a person."""
SWAYING, IN_CLUTTER, ONCE_SOMETHING_ELSE = 0.9, 0.7, 0.8
"""Even odds need more from a figure that stirs all over, or amid snow or rain, or that has passed for an animal."""
SOMETHING_ELSE, OVER_OTHERS, SHAPE_OVER_OTHERS, PART = -3.0, 1.0, 2.0, 1.0
INDEPENDENT_ANSWERS = 2.3
"""The network errs alike about a figure that stays where it is, so all its answers count for this many."""
SECOND_OPINION = 0.3
"""What a miss counts for when a figure that was seen has not stirred since."""
MISS = {"upright": 0.8, "overhead": 0.3}
"""How much a miss means, for each view."""
MISS_OF_A_MOVER, MISS_OF_NEW_COLOURS, MISS_UNPROVEN = 0.3, 0.4, 0.8
"""The network often misses someone who sits or lies. It says more of what travels, or no longer looks the same."""

SAME_BOX = 0.5
PROVING_DETECTIONS = FEW_MISSES = 3
NOTHING_THERE = -4.0, -6.5
"""Even someone who lies gets a higher logit than these."""
GONE_LOGIT = -1.5
"""Clothes can have the edges of a ghost, so the network must agree that a track is one."""

LEAST_SUPPORT, LEAST_IN_VIEW = 0.22, 0.15
LEAST_SHOWING = 16
"""Pixels of its height."""
HALF_IN, ENTERED, ENTERING_S = 0.45, 0.95, 0.6
WALKING_PACE, EXPLAINS = 0.25, 1.0
SPECK, SPECK_AMID_CLUTTER = (1.9, 0.0), (2.4, 0.6)
"""Below this many times the shortest layer, it may be a snowflake however far it goes, and needs this logit."""
LEAST_TRAVEL, SHORTEST_VISIT_S = 0.1, 0.25
SILHOUETTE_MEMORY_S, DETECTION_MEMORY_S = 0.2, 1.0
STILL_S, STILL_FIGURE_S, HOPELESS_S = 0.7, 8.0, 1.0
"""An unconfirmed layer ends after this long still (longer if the network knows it), or at the least log odds."""
LONGEST_TRIAL_S = 2.0
"""One that is still unconfirmed then may lie across several objects, which it keeps from getting their own."""
SETTLED_EVERY_S, PLAIN_SILHOUETTE = 0.5, 3.0
HOPEFUL_SILHOUETTE = 0.0
PART_MEMORY_S = 0.4
"""At the picture's edge, a leg outlasts its body."""


def ramp(value: float, start: float, end: float) -> float:
    share = (value - start) / (end - start)
    return 0.0 if share < 0 else 1.0 if share > 1 else share
