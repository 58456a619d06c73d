"""Where in a blob a body might be."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from edge_tracker.kernels.body import Body, Pose
from edge_tracker.tracking.boxes import Bounds, completed
from edge_tracker.tracking.detection.blobs import Blob, axes, discs, heads
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.perspective import KNOWN_SPREAD, Perspective

EDGE = 2
"""Working pixels. A blob this near the top or the bottom is cut by it."""
LYING, STANDING = 1.4, 2.1
"""A box's length against its breadth."""
CROWDED, SMALLEST_DISC, DISC = 1.8, 0.2, 2.8
"""From above: the longest blob of one person and the least radius, in body heights, and a body's height in radii."""


def guess_bodies(blob: Blob, fitter: Fitter, rows: int) -> Iterator[list[Body]]:
    """For each object that the blob may hold, the rival guesses at it, likeliest first."""
    traits = fitter.traits
    objects: Iterable[list[Body]]
    if traits.standing:
        objects = _standing(blob, _middling(fitter.poses), fitter.perspective, rows)
    else:
        objects = [_vehicle(blob, fitter)] if traits.rigid else _from_above(blob, fitter)
    return ([body for body in rivals if body.height >= traits.shortest] for rivals in objects)


def filling(box: Bounds, fitter: Fitter) -> Body:
    """An upright body of the pose that is nearest to the box in shape."""
    left, top, right, bottom = box
    length, width = bottom - top, right - left
    pose = min(fitter.poses, key=lambda pose: abs(pose.width * length - width))
    return _covering(pose, fitter, (left + right) / 2, (top + bottom) / 2, length, width, 0.0)


def under_detection(box: Bounds, fitter: Fitter, pose: Pose | None = None) -> Body:
    """The body whose bounds are `box`. Seen from the side, someone much wider than tall is lying."""
    left, top, right, bottom = box
    pose, width, length, angle = pose or _middling(fitter.poses), right - left, bottom - top, 0.0
    if fitter.traits.standing and width > LYING * length:
        width, length, angle = length, width, math.pi / 2
    height, (narrowest, widest) = max(length / pose.height, fitter.traits.least_height), fitter.traits.stretches
    stretch = min(max(width / height / pose.width, narrowest), widest)
    return Body(pose, (left + right) / 2, (top + bottom) / 2 + height * pose.lift, height, stretch, angle)


def is_standing(box: Bounds) -> bool:
    """Whether a detection has the shape of a whole person on their feet."""
    return box[3] - box[1] > STANDING * (box[2] - box[0])


def whole_body(box: Bounds, picture: Bounds) -> Bounds:
    """A detection, with what the picture's edge may have cut off it."""
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    across, down = max(0.3 * height - width, 0), min(max(1.6 * width - height, 0), height)
    return completed(box, (left - across, top - down, right + across, bottom + down), picture)


def _standing(blob: Blob, pose: Pose, perspective: Perspective, rows: int) -> Iterator[list[Body]]:
    """Bodies of a few heights hang from each head."""
    if blob.area < 0.03 * perspective.known_height(blob.box[0], blob.box[3]) ** 2:
        return
    for x, top, bottom in heads(blob):
        height, cut_top, cut_bottom = bottom - top, top <= EDGE, bottom >= rows - EDGE
        heights = [height, (2.1 if cut_top or cut_bottom else 0.72) * height, 1.4 * height, 0.53 * height]
        usual, spread = perspective.at(x, bottom)
        if spread < KNOWN_SPREAD:
            for _ in range(0 if cut_top else 2):  # the usual height depends on the feet, and they on the height
                usual = perspective.at(x, top + usual)[0]
            heights = [usual, height] if abs(math.log(height / usual)) > 0.1 else [usual]
        end, way = (bottom, -1) if cut_top and not cut_bottom else (top, 1)
        yield [Body(pose, x, end + way * tall / 2, tall, perspective.stretch) for tall in heights]


def _from_above(blob: Blob, fitter: Fitter) -> Iterator[list[Body]]:
    """A body on the whole blob or, if that is too large for one, on each of its thickest parts."""
    (left, top, right, bottom), perspective, pose = blob.box, fitter.perspective, _middling(fitter.poses)
    usual = perspective.known_height((left + right) / 2, bottom)
    parts = list(discs(blob, max(SMALLEST_DISC * usual, fitter.traits.shortest / DISC)))
    bodies = [Body(pose, x, y, usual or DISC * radius, perspective.stretch) for x, y, radius in parts]
    if not bodies or max(right - left, bottom - top) < CROWDED * bodies[0].height:
        yield [filling(blob.box, fitter), *bodies[: bool(usual)]]
    else:
        yield from ([body] for body in bodies)


def _vehicle(blob: Blob, fitter: Fitter) -> list[Body]:
    """A body on the whole blob. If that is short, it may be a piece that lies along a vehicle or across it."""
    pose, (x, y, length, width, angle) = fitter.poses[0], axes(blob)
    guesses = [_covering(pose, fitter, x, y, length, width, angle)]
    usual, spread = fitter.perspective.at(x, blob.box[3])
    if spread < 0.4 and length < usual:
        guesses += [Body(pose, x, y, usual, fitter.perspective.stretch, angle + turn) for turn in (0, math.pi / 2)]
    return guesses


def _covering(pose: Pose, fitter: Fitter, x: float, y: float, length: float, width: float, angle: float) -> Body:
    return Body(pose, x, y, length, min(width / length / pose.width, fitter.traits.stretches[1]), angle)


def _middling(poses: list[Pose]) -> Pose:
    return poses[len(poses) // 2]
