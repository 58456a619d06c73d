"""New layers, on foreground that no layer explains."""

from __future__ import annotations

import math

import cv2
import numpy as np

from edge_tracker.frame import Plane
from edge_tracker.kernels import search
from edge_tracker.kernels.patch import Body
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking import fitting
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.layer import Layer
from edge_tracker.tracking.poses import *

SOLID = 130
MOST_TRIES = 3
BIRTH_SUPPORT = 0.45
BIRTH_OWN = 0.35
_JOIN = np.ones((3, 3), np.uint8)


def find_blobs(foreground: Plane, cover: Plane, seen: Plane) -> list[tuple[int, int, int, int, int]]:
    small = cv2.resize(foreground, cover.shape[::-1], interpolation=cv2.INTER_AREA)
    mask = ((small > SOLID) & (cover < 128) & (seen > 128)).view(np.uint8)
    if cv2.countNonZero(mask) < 8:
        return []
    contours, _ = cv2.findContours(cv2.dilate(mask, _JOIN), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    blobs = []
    for contour in contours:
        left, top, width, height = cv2.boundingRect(contour)
        if height >= 7:
            piece = mask[top : top + height, left : left + width]
            area = cv2.countNonZero(piece)
            if area >= 8:
                x, y, w, h = cv2.boundingRect(piece)
                head = piece[y : y + 1 + h // 6].nonzero()[1]
                blobs.append((4 * area, 2 * (left + x), 2 * (top + y), 2 * w, 2 * h, 2 * (left + int(head[len(head)//2])) + 1))
    return sorted(blobs, reverse=True)


def propose(fitter: Fitter, blob, bodies: list[Body], size: tuple[int, int], seconds: float) -> Layer | None:
    area, left, top, width, height, head = blob
    rows, columns = size
    pose, patch, perspective = fitter.poses[0], fitter.patch, fitter.perspective
    cut_top, cut_bottom = top <= 2, top + height >= rows - 2
    heights = [height, 0.75 * height, 1.3 * height]
    if cut_top or cut_bottom:
        heights[1] = min(max(1.7 * height, 0.8 * width / pose.width), 3 * height)
    expected, spread = perspective.expect(left + width / 2, top + height)
    if spread < 0.3:
        expected = perspective.expect(left + width / 2, top + expected)[0] if not cut_top else expected
        if area < 0.12 * expected**2 * pose.area * pose.cell_width * pose.cell_height:
            return None
        heights[2] = expected
    best, most = None, 0.0
    for tall in heights:
        if tall < fitting.MIN_HEIGHT:
            continue
        x = left + width / 2 if width < 1.5 * pose.width * tall else head
        y = top + height - tall / 2 if cut_top and not cut_bottom else top + tall / 2
        body = Body(pose, x, y, tall, perspective.stretch)
        patch.sample(fitter.picture, body, bodies, 4, 4)
        score = search.shift(patch, body, None, 0, 0.01, 3, 3)[0]
        expected, spread = perspective.expect(body.x, body.y + tall / 2)
        error = math.log(tall / expected) / spread
        score = (score - 0.05 * math.log(1 + error * error / 2)) * tall * tall
        if score > most:
            best, most = body, score
    if best is None:
        return None
    spread = perspective.expect(best.x, best.y + best.height / 2)[1]
    fitter.free_fit(best, bodies, 4, 30 + 4 / spread**2)
    in_view, own, filled = patch.measure(pose, SILHOUETTE)
    if own < BIRTH_OWN or filled < BIRTH_SUPPORT * own or best.height < fitting.MIN_HEIGHT:
        return None
    best.rank = -seconds - 1e-9 * len(bodies) 
    return Layer(best, 0, Wsl(patch, pose), seconds, best.copy(), seen_at=seconds, moved_at=seconds, in_view=in_view, own=own, support=filled / own)
