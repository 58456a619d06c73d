"""How unlike two signatures are, in grey levels. Colour counts double, since shade changes it less."""

from __future__ import annotations

from edge_tracker.tracking.layers.layer import Signature

SAME_LOOK = 22.0
"""One person's signatures are seldom further apart."""


def look_distance(a: Signature, b: Signature) -> float:
    distance = weight = 1e-6
    for band in range(0, len(a), 4):
        trust = min(a[band + 3], b[band + 3])
        distance += trust * (
            abs(a[band] - b[band]) / 2 + abs(a[band + 1] - b[band + 1]) + abs(a[band + 2] - b[band + 2])
        )
        weight += trust
    return distance / weight


def overall(signature: Signature) -> Signature:
    """As one band, which a change of posture leaves as it is."""
    weights = signature[3::4]
    total = sum(weights)
    return [*(sum(map(float.__mul__, signature[channel::4], weights)) / total for channel in range(3)), total]


def distinctness(signature: Signature) -> float:
    """How far it is from plain clothes, which many wear: those of one hue, and those alike from head to foot."""
    mean = overall(signature)
    one_hue = [
        value
        for luma, weight in zip(signature[::4], signature[3::4], strict=True)
        for value in (luma, *mean[1:3], weight)
    ]
    return min(look_distance(signature, one_hue), look_distance(signature, mean * 4) / 1.7)
