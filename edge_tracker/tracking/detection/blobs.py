"""Connected pieces of foreground that no layer explains."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.kernels import blobs as kernel
from edge_tracker.tracking.layers.traits import Traits

SOLID = 120
JOIN = np.ones((5, 3), np.uint8)
"""Pieces this close are one blob. A belt or a collar often cuts a person in two; vehicles drive closer."""
HOLE, RIM, MOST_DISCS = np.ones((5, 5), np.uint8), 3, 4


class Blob(NamedTuple):
    """In pixels of the working size, except for `mask`, which is half that."""

    area: int
    box: tuple[int, int, int, int]
    mask: Plane


def find_blobs(foreground: Plane, cover: Plane, seen: Plane | None, traits: Traits) -> list[Blob]:
    """Largest first."""
    shortest = traits.shortest
    mask, smallest = np.empty_like(cover), shortest * shortest / 16
    if kernel.unexplained(foreground, cover if seen is None else cover | ~seen, SOLID, mask) < smallest:
        return []
    contours, _ = cv2.findContours(
        cv2.dilate(mask, JOIN[:2, :2] if traits.rigid else JOIN), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    blobs = []
    for contour in contours:
        left, top, width, height = cv2.boundingRect(contour)
        if max(width, height) >= 1 + shortest / 2:
            piece = mask[top : top + height, left : left + width]
            if (area := cv2.countNonZero(piece)) >= smallest:
                x, y, width, height = cv2.boundingRect(piece)
                left, top, piece = 2 * (left + x), 2 * (top + y), piece[y : y + height, x : x + width]
                blobs.append(Blob(4 * area, (left, top, left + 2 * width, top + 2 * height), piece))
    return sorted(blobs, key=lambda blob: -blob.area)


def heads(blob: Blob) -> list[tuple[float, int, int]]:
    """The peaks of a blob's skyline, highest first: x, the top, and the bottom of the blob below."""
    rows, columns = blob.mask.shape
    tops, bottoms = kernel.skyline(blob.mask)
    peaks: list[tuple[float, int, int]] = []
    for column in sorted(range(columns), key=tops.__getitem__):
        top = tops[column]
        if rows - top < 4 or len(peaks) == 4:
            break
        reach = 1 + (rows - top) // 10
        if top > min(tops[max(0, column - reach) : column + reach + 1]):
            continue
        last = column
        while last + 1 < columns and tops[last + 1] == top:
            last += 1
        if all(abs(blob.box[0] + column + last + 1 - x) > 4 * reach for x, _, _ in peaks):
            bottom = max(bottoms[max(0, column - 2 * reach) : last + 2 * reach + 1])
            peaks.append((blob.box[0] + column + last + 1, blob.box[1] + 2 * top, blob.box[1] + 2 * bottom))
    return peaks


def discs(blob: Blob, least: float) -> Iterator[tuple[float, float, float]]:
    """The centre and radius of each of the largest discs that fit in a blob, once its holes are closed."""
    padded = cv2.copyMakeBorder(blob.mask, RIM, RIM, RIM, RIM, cv2.BORDER_CONSTANT)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, HOLE)
    depth = cv2.distanceTransform(closed, cv2.DIST_L2, 3)
    for _ in range(MOST_DISCS):
        _, radius, _, (x, y) = cv2.minMaxLoc(depth)
        if 2 * radius < least:
            return
        cv2.circle(depth, (x, y), round(2 * radius), (0,), cv2.FILLED)
        yield blob.box[0] + 2 * (x - RIM) + 1, blob.box[1] + 2 * (y - RIM) + 1, 2 * radius


def axes(blob: Blob) -> tuple[float, float, float, float, float]:
    """The centre, length, width and angle of the ellipse with the blob's second moments."""
    moments = cv2.moments(blob.mask, binaryImage=True)
    x, y, xx, xy, yy = (moments[name] / moments["m00"] for name in ("m10", "m01", "mu20", "mu11", "mu02"))
    middle, half_gap = (xx + yy) / 2 + 1 / 12, math.hypot((xx - yy) / 2, xy)
    length, width = 8 * math.sqrt(middle + half_gap), 8 * math.sqrt(middle - half_gap)
    return blob.box[0] + 2 * x + 1, blob.box[1] + 2 * y + 1, length, width, math.atan2(-2 * xy, yy - xx) / 2
