"""Whether each layer is there, and is what the tracker looks for: one log odds, to which every cue adds.

Evidence comes from change in the picture. Nothing is taken from a track for time alone.
"""

from edge_tracker.tracking.existence.answers import Verdict, even_logit, even_logit_in_place, hear
from edge_tracker.tracking.existence.belief import (
    explains_its_foreground,
    has_ended,
    inherit,
    is_confirmed,
    is_in_view,
    is_undecided,
    just_lost,
    needs_weighing,
    part,
    presume,
    recognised,
    reshape,
    rest,
    split,
)
from edge_tracker.tracking.existence.looks import Cues, weigh
from edge_tracker.tracking.existence.weights import CONFIRMS, FEW_MISSES, GONE_LOGIT, MENDS, SURE, ramp

__all__ = [
    "CONFIRMS",
    "FEW_MISSES",
    "GONE_LOGIT",
    "MENDS",
    "SURE",
    "Cues",
    "Verdict",
    "even_logit",
    "even_logit_in_place",
    "explains_its_foreground",
    "has_ended",
    "hear",
    "inherit",
    "is_confirmed",
    "is_in_view",
    "is_undecided",
    "just_lost",
    "needs_weighing",
    "part",
    "presume",
    "ramp",
    "recognised",
    "reshape",
    "rest",
    "split",
    "weigh",
]
