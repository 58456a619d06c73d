"""Connected pieces of foreground that no layer explains."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from edge_tracker.frame import Plane

SOLID = 130
_JOIN = np.ones((3, 3), np.uint8)


class Blob(NamedTuple):
    """In pixels of the working size, except for `mask`, which is half that."""

    area: int
    left: int
    top: int
    right: int
    bottom: int
    mask: Plane


def find_blobs(foreground: Plane, cover: Plane, seen: Plane) -> list[Blob]:
    """Largest first."""
    small = cv2.resize(foreground, cover.shape[::-1], interpolation=cv2.INTER_AREA)
    mask = ((small > SOLID) & (cover < 128) & (seen > 128)).view(np.uint8)
    if cv2.countNonZero(mask) < 6:
        return []
    contours, _ = cv2.findContours(cv2.dilate(mask, _JOIN), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    blobs = []
    for contour in contours:
        left, top, width, height = cv2.boundingRect(contour)
        if height >= 6:
            piece = mask[top : top + height, left : left + width]
            if (area := cv2.countNonZero(piece)) >= 6:
                x, y, width, height = cv2.boundingRect(piece)
                left, top, piece = 2 * (left + x), 2 * (top + y), piece[y : y + height, x : x + width]
                blobs.append(Blob(4 * area, left, top, left + 2 * width, top + 2 * height, piece))
    return sorted(blobs, key=lambda blob: -blob.area)


def heads(blob: Blob) -> list[tuple[float, int, int]]:
    """The peaks of a blob's skyline, highest first: x, the top, and the bottom of the blob below."""
    rows, columns = blob.mask.shape
    filled = blob.mask.any(axis=0)
    tops = np.where(filled, blob.mask.argmax(axis=0), rows).tolist()
    bottoms = np.where(filled, rows - blob.mask[::-1].argmax(axis=0), 0).tolist()
    peaks = []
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
        if all(abs(blob.left + column + last + 1 - x) > 4 * reach for x, _, _ in peaks):
            bottom = max(bottoms[max(0, column - 2 * reach) : last + 2 * reach + 1])
            peaks.append((blob.left + column + last + 1, blob.top + 2 * top, blob.top + 2 * bottom))
    return peaks
