"""Crops of labelled pictures as a cheap fixed camera might have taken them, with what the network should answer."""

from __future__ import annotations

import math
import random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Plane
from edge_tracker.tracking.detection.network import PERSON, STRIDE, levelled
from tools.network.pictures import CROWD, Labelled

Floats = NDArray[np.float32]

SMALLEST, SMALLEST_SCORED = 26, 20
"""A person's longer side, in pixels: the least that a crop aims for, and the least that counts."""
LEAST_IN_CROP = 0.35
CORE, RIM = 0.2, 0.36
"""In box sides from its centre. Cells in the core must find it; those out to the rim may."""
GRAIN = np.random.default_rng(0).standard_normal((512, 512, 1), np.float32).repeat(3, axis=2)


class Sample(NamedTuple):
    picture: Floats
    classes: Floats
    """For each class and cell: 1 in an object's core, 0 in the background, and -1 where either will do."""
    sides: Floats
    weights: Floats
    """Of each cell's box."""
    from_above: Floats
    """1, 0, or -1 for a picture that was turned."""


def make_sample(source: Labelled, backdrop: Labelled, side: int, chance: random.Random) -> Sample:
    picture = source.picture
    turned = not source.from_above and chance.random() < 0.07  # stands in for people who lie
    degrees = chance.choice((0, 90, 180, 270) if source.from_above else (90, 270) if turned else (0,))
    warp = _framing(source, picture, side, degrees + chance.gauss(0, 5), chance)
    crop = _warped(picture, warp, backdrop, side, chance)
    classes, sides, weights = _targets(source.boxes, warp, side)
    from_above = np.array(-1 if turned else source.from_above, np.float32)
    return Sample(levelled(_degraded(crop, chance))[0], classes, sides, weights, from_above)


def _framing(source: Labelled, picture: Plane, side: int, degrees: float, chance: random.Random) -> Floats:
    rows, columns = picture.shape[:2]
    people = source.boxes[source.boxes[:, 4] == PERSON]
    subjects = people if len(people) and chance.random() < 0.9 else source.boxes
    if len(subjects) and chance.random() < 0.88:
        lengths = np.maximum((subjects[:, 2:4] - subjects[:, :2]).max(axis=1), 1)
        whole = subjects[:, 3] - subjects[:, 1] > 1.7 * (subjects[:, 2] - subjects[:, 0])
        (chosen,) = chance.choices(range(len(subjects)), (np.minimum(lengths, 70) ** 2 * (1 + whole)).tolist())
        left, top, right, bottom, _ = subjects[chosen].tolist()
        length = math.exp(chance.uniform(math.log(SMALLEST), math.log(1.2 * side)))
        scale = min(max(length / float(lengths[chosen]), 0.55 * side / max(rows, columns)), 1.6)
        x, y = ((ends + chance.uniform(-0.7, 0.7) * side / scale) / 2 for ends in (left + right, top + bottom))
    else:
        scale = math.exp(chance.uniform(math.log(side / max(rows, columns)), math.log(1.3)))
        x, y = chance.uniform(0, columns), chance.uniform(0, rows)
    half = side / scale / 2
    x, y = (sorted((half, at, extent - half))[1] for at, extent in ((x, columns), (y, rows)))
    aspect = math.exp(chance.gauss(0, 0.1))
    linear = cv2.getRotationMatrix2D((0, 0), degrees, scale)[:, :2] * [[chance.choice((-1, 1)) * aspect], [1 / aspect]]
    return np.column_stack([linear, side / 2 - linear @ (x, y)]).astype(np.float32)


def _warped(picture: Plane, warp: Floats, backdrop: Labelled, side: int, chance: random.Random) -> Plane:
    scale = math.sqrt(abs(np.linalg.det(warp[:, :2])))
    if scale < 0.7:
        picture = np.asarray(cv2.GaussianBlur(picture, (0, 0), 0.35 / scale), np.uint8)
    canvas = np.full((side, side, 3), chance.choice((0, 115)), np.uint8)
    if side > scale * min(picture.shape[:2]) and chance.random() < 0.7:
        canvas = np.asarray(cv2.resize(backdrop.picture, (side, side)), np.uint8)
    cv2.warpAffine(picture, warp, (side, side), canvas, borderMode=cv2.BORDER_TRANSPARENT)
    return canvas


def _degraded(crop: Plane, chance: random.Random) -> Plane:
    """Soft or sharpened, washed out, burnt out, tinted, dim, noisy and compressed, each by chance."""
    soft = cv2.blur(crop, chance.choice(((2, 2), (2, 2), (3, 3), (3, 1), (4, 1)))) if chance.random() < 0.25 else crop
    if chance.random() < 0.15:
        edge = chance.uniform(0.5, 2)
        soft = cv2.addWeighted(soft, 1 + edge, cv2.blur(soft, (3, 3)), -edge, 0)
    saturation = 0 if chance.random() < 0.13 else chance.uniform(0.4, 1.3)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([0.114, 0.587, 0.299])
    mixing = mixing[:, chance.sample(range(3), 3)] if chance.random() < 0.1 else mixing
    tint = np.exp([[chance.gauss(0, 0.07 * (saturation > 0))] for _ in range(3)])
    gain = math.exp(chance.uniform(-2.5, -0.7) if chance.random() < 0.13 else chance.gauss(0, 0.22))
    gain *= chance.uniform(1.3, 2.2) if chance.random() < 0.1 else 1
    haze = chance.uniform(0, 0.45) * (chance.random() < 0.3)
    curve = 255 * gain * (haze + (1 - haze) * np.linspace(0, 1, 256) ** math.exp(chance.gauss(0, 0.3)))
    toned = cv2.LUT(cv2.transform(soft, mixing * tint), curve.clip(0, 255).astype(np.uint8))
    top, left = (chance.randrange(len(GRAIN) - len(crop)) for _ in range(2))
    grain = GRAIN[top : top + len(crop), left : left + len(crop)]
    shot = cv2.addWeighted(toned, 1, grain, chance.expovariate(0.6 / gain**0.4), 0, dtype=cv2.CV_8U)
    encoded = cv2.imencode(".jpg", shot, (cv2.IMWRITE_JPEG_QUALITY, chance.randint(55 if gain > 0.5 else 85, 98)))[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR), np.uint8)


def _targets(boxes: Floats, warp: Floats, side: int) -> tuple[Floats, Floats, Floats]:
    cells = side // STRIDE
    y, x = (np.indices((cells, cells), np.float32) + 0.5) * STRIDE
    classes, sides = np.zeros((3, cells, cells), np.float32), np.ones((4, cells, cells), np.float32)
    weights, nearest = np.zeros_like(x), np.full_like(x, np.inf)
    for *corners, kind in boxes.tolist():
        low, high = np.reshape(corners, (2, 2))
        # A body is nearer an ellipse than a rectangle, so its box grows less when it is turned.
        middle, half = warp @ (*(low + high) / 2, 1), np.hypot(*(warp[:, :2] * (high - low) / 2).T)
        (left, top), (right, bottom) = (middle - half).clip(0, side), (middle + half).clip(0, side)
        width, height = right - left, bottom - top
        if min(width, height) < 1:
            continue
        cut_off = width * height < LEAST_IN_CROP * 4 * half.prod()
        if kind == CROWD or cut_off or min(max(width, height), max(high - low)) < SMALLEST_SCORED:
            inside = (x > left - 4) & (x < right + 4) & (y > top - 4) & (y < bottom + 4)
            for plane in classes if kind == CROWD else [classes[int(kind)]]:
                plane[inside & (plane == 0)] = -1
            continue
        distance = np.hypot((x - (left + right) / 2) / max(width, 24), (y - (top + bottom) / 2) / max(height, 24))
        core, plane = distance <= max(CORE, distance.min()), classes[int(kind)]
        plane[(distance < RIM) & (plane == 0)], plane[core] = -1, 1
        if kind == PERSON:
            own = ((distance < RIM) | core) & (distance < nearest)
            nearest[own] = distance[own]
            sides[:, own] = np.array([x - left, y - top, right - x, bottom - y])[:, own]
            weights[own] = np.where(core, 1, 0.3)[own] / math.sqrt(core.sum())
    return classes, sides, weights
