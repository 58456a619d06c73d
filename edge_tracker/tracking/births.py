"""New layers, on foreground that no layer explains."""

from __future__ import annotations

import math

from edge_tracker.kernels import search
from edge_tracker.kernels.patch import Body
from edge_tracker.kernels.wsl import Wsl
from edge_tracker.tracking import fitting
from edge_tracker.tracking.blobs import Blob, heads
from edge_tracker.tracking.fitting import Fitter
from edge_tracker.tracking.layer import Layer, area, bounds_of, overlap, shared_area
from edge_tracker.tracking.poses import *

MOST_TRIES = 4
BIRTH_SUPPORT = 0.4
BIRTH_OWN = 0.35
BIRTH_SCORE = -2.5
JUMP_MARGIN = 1.5
JUMP_SCORE = 0.0
SIZE_WEIGHT = 1.5


def judge(fitter, body):
    expected, spread = fitter.perspective.expect(body.x, body.y + body.height / 2)
    error = math.log(body.height / expected) / spread
    if fitter.kind == "upright":
        score = fitter.verifier.log_odds(fitter.picture, body)
    else:
        fitter.patch.sample(fitter.picture, body, [])
        v, o, f = fitter.patch.measure(body.pose, SILHOUETTE)
        rv, ro, rf = fitter.patch.measure(body.pose, RING)
        score = 10 * (f / (o + 0.05) - rf / (ro + 0.05) - 0.4) - 3 * max(0, 0.8 - v)
    return score - SIZE_WEIGHT * (math.log(1 + error * error / 3) - (0.5 if spread < 0.2 else 0))


def detect(fitter: Fitter, blob: Blob, head, bodies, rows):
    x, top, bottom = head
    if fitter.kind != "upright":
        x, top, bottom = (blob.left + blob.right) / 2, blob.top, blob.bottom
    pose, patch, perspective = fitter.poses[1 % len(fitter.poses)], fitter.patch, fitter.perspective
    height = bottom - top
    cut_top, cut_bottom = top <= 2, bottom >= rows - 2
    heights = [height, 0.72 * height, 1.4 * height]
    if cut_top or cut_bottom:
        heights[1] = 2.1 * height
    expected, spread = perspective.expect(x, bottom)
    if spread < 0.3:
        if not cut_top:
            for _ in range(2):
                expected = perspective.expect(x, top + expected)[0]
        if blob.area < 0.1 * expected**2 * pose.area * pose.cell_width * pose.cell_height:
            return None, -99
        heights = [expected] + ([height] if abs(math.log(height / expected)) > 0.1 else [])
    best, most = None, -99
    for tall in heights:
        if tall < fitting.MIN_HEIGHT:
            continue
        y = bottom - tall / 2 if cut_top and not cut_bottom else top + tall / 2
        body = Body(pose, x, y, tall, perspective.stretch)
        patch.sample(fitter.picture, body, bodies, 4, 1)
        search.shift(patch, body, None, 0, 0.03, 2, 2)
        fitter.free_fit(body, bodies, 3, 300)
        in_view, own, filled = patch.measure(body.pose, SILHOUETTE)
        if own < BIRTH_OWN or filled < BIRTH_SUPPORT * own or body.height < fitting.MIN_HEIGHT:
            continue
        score = judge(fitter, body)
        if score > most:
            best, most = body, score
        if most > 2:
            break
    return best, most


def adopt(fitter, layers, body, score, seconds):
    """Give a detection to the layer that sits badly on the same person, or to a new one."""
    box, patch = bounds_of(body), fitter.patch
    rivals = []
    for layer in layers:
        theirs = layer.bounds
        if shared_area(box, theirs) > 0.55 * min(area(box), area(theirs)) and not layer.trusted:
            alike = abs(math.log(body.height / layer.body.height)) < 0.15
            if score > layer.score + JUMP_MARGIN and (not layer.id or (score > JUMP_SCORE and not (alike and layer.merit > 1))):
                rivals.append(layer)
    if rivals:
        layer = max(rivals, key=lambda layer: (layer.body.rank, layer.merit))
        body.rank = layer.body.rank
        origin = layer.origin
        origin.x += body.x - layer.body.x
        origin.y += body.y - layer.body.y
        patch.sample(fitter.picture, body, [x.body for x in layers if x not in rivals])
        layer.body, layer.score, layer.look, layer.looks = body, score, Wsl(patch, body.pose), {}
        layer.pose, layer.stature = fitter.poses.index(body.pose), 1.0
        layer.path.clear()
        return None
    body.rank = -seconds - 1e-9 * len(layers)
    patch.sample(fitter.picture, body, [layer.body for layer in layers])
    in_view, own, filled = patch.measure(body.pose, SILHOUETTE)
    if own < BIRTH_OWN or filled < BIRTH_SUPPORT * own:
        return None
    return Layer(body, fitter.poses.index(body.pose), Wsl(patch, body.pose), seconds, body.copy(), seen_at=seconds, moved_at=seconds, in_view=in_view, own=own, support=filled / own, score=score)
