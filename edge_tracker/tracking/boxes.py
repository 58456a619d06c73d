"""Upright rectangles, as left, top, right and bottom."""

from edge_tracker.kernels.boxes import area, clipped, grown, hull, iou, length, nesting, shared_area

__all__ = [
    "Bounds",
    "area",
    "blended",
    "cells",
    "clipped",
    "completed",
    "grown",
    "hull",
    "iou",
    "length",
    "nesting",
    "shared_area",
]

Bounds = tuple[float, float, float, float]


def cells(box: Bounds, side: float) -> tuple[slice, slice]:
    """The rows and columns of a grid whose cells have their centres in the box."""
    left, top, right, bottom = box
    rows = slice(max(0, int(top / side + 0.5)), max(0, int(bottom / side + 0.5)))
    return rows, slice(max(0, int(left / side + 0.5)), max(0, int(right / side + 0.5)))


def blended(old: Bounds, new: Bounds, gain: float, size_gain: float) -> Bounds:
    """`old`, with its centre and its size each moved a share of the way to those of `new`."""
    shifts = [after - before for before, after in zip(old, new, strict=True)]
    left, top, right, bottom = (
        old[side] + (gain * (shifts[side] + shifts[side - 2]) + size_gain * (shifts[side] - shifts[side - 2])) / 2
        for side in range(4)
    )
    return left, top, right, bottom


def completed(box: Bounds, beyond: Bounds, within: Bounds) -> Bounds:
    """Where `within` cuts a box, its side is that of `beyond`."""
    near = 0.03 * length(box)
    left, top = (min(box[n], beyond[n]) if box[n] < within[n] + near else box[n] for n in (0, 1))
    right, bottom = (max(box[n], beyond[n]) if box[n] > within[n] - near else box[n] for n in (2, 3))
    return left, top, right, bottom
