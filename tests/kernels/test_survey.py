import numpy as np
import pytest

from edge_tracker.kernels import survey
from edge_tracker.tracking.background.model import Survey
from tests.kernels.pictures import doubled, noise

WALL = doubled(doubled(noise(0, 24, 32) // 3 + 40))


def model_of(luma):
    return np.array([luma, np.full_like(luma, 9), luma, np.ones_like(luma)], np.float32)


def view(luma, u=128):
    chroma = np.full((48, 64), 128, np.uint8)
    planes = luma.astype(np.uint8), np.full_like(chroma, u), chroma, np.zeros_like(chroma)
    found = survey.survey_view(*planes, model_of(WALL), np.zeros((3, 48, 64), np.float32))
    return dict(zip(Survey._fields, found, strict=True))


def test_a_change_of_exposure_is_measured_past_someone_in_the_way():
    frame = WALL * 1.5
    frame[:, :40] = 200
    found = view(frame, u=131)
    assert (found["gain"], found["shift_u"], found["shift_v"]) == pytest.approx((1.5, 3, 0), abs=0.02)
    assert found["agreeing"] == pytest.approx(1 - 40 / 128, abs=0.08)


def test_light_keeps_the_likeness_and_a_pan_does_not():
    dimmed, panned = view(WALL * 0.6), view(np.roll(WALL, 13, axis=1))
    assert min(dimmed["likeness"], dimmed["jumped"], dimmed["relit"]) > 0.8
    assert max(panned["likeness"], panned["relit"]) < 0.4


def test_the_outline_matches_numpy():
    luma, foreground, known = noise(1, 3, 20, 20)
    found = survey.survey_box(luma, foreground, model_of(known), -1, 0, 19, 20)

    seen, ground, rim = (
        2 * np.array(np.gradient(plane.astype(float)))[:, 1:-1, 1:-1] for plane in (luma, known, foreground)
    )
    share = np.where(foreground > 25.5, foreground / 255, 0)[1:-1, 1:-1]
    present, absent = (1 + (abs((edges * rim).sum(0)) * (share > 0)).sum() for edges in (seen, ground))
    level, upright = 1 + (share * abs(seen)).sum(axis=(1, 2))
    edge, known_edge = (seen**2).sum(0), (ground**2).sum(0)
    shared = (share * (seen * ground).sum(0) / np.sqrt((edge + 25) * (known_edge + 25))).sum()
    restless = (share * (abs(luma.astype(int) - known) > 16)[1:-1, 1:-1]).sum()
    see_through, mass = shared / (2 + (share * known_edge / (known_edge + 25)).sum()), 1 + share.sum()
    expected = (
        present / (present + absent),
        upright / (upright + level),
        see_through,
        restless / mass,
        3 * (mass - 1) / mass,
    )
    assert found == pytest.approx(expected, abs=1e-4)
