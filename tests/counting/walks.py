"""Tracks made by hand. Positions are feet, in shares of the picture."""

from itertools import pairwise

import numpy as np

from edge_tracker.counting import Counter, Layout, Line, LineCrossed
from edge_tracker.tracking.track import Box, Track

BODY = 0.3
STEP = 0.1
DOOR = Line([(0.0, 0.6), (1.0, 0.6)])


def box_at(x, y, size=(640, 360)):
    height = BODY * size[1]
    return Box(x * size[0] - height / 6, y * size[1] - height, height / 3, height)


class Floor:
    """A counter, and what it has said so far."""

    def __init__(self, size=(640, 360), **layout):
        self.counter, self.size = Counter(Layout(**{"lines": {"door": DOOR}, **layout})), size
        self.events, self.seconds = [], 0.0
        self.show()

    def show(self, *tracks, hidden=()):
        self.events += self.counter.update(tracks, self.seconds, self.size, hidden)
        self.seconds += STEP

    def walk(self, *corners, who=1, steps=10):
        for start, end in pairwise(corners):
            velocity = tuple(np.subtract(end, start) * self.size / (steps * STEP))
            for x, y in np.linspace(start, end, steps + 1).tolist():
                self.show(Track(who, box_at(x, y, self.size), velocity))
        return self

    def wait(self, seconds=2, hidden=()):
        for _ in range(round(seconds / STEP)):
            self.show(hidden=hidden)
        return self

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def crossings(self):
        return [event.direction for event in self.of(LineCrossed)]
