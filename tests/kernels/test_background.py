import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from edge_tracker.kernels import background, blobs, ghosts, scaling, smoothing
from tests.kernels.pictures import doubled, noise, ramp

widths = pytest.mark.parametrize("width", [32, 34, 98, 288])


def scene(width, spread):
    """A model, and a frame that strays from it by `spread` grey levels."""
    chance = np.random.default_rng(width)
    mean = 60 + np.linspace(0, 200, width) + chance.normal(0, 3, (12, width))
    held = mean + chance.normal(0, 12, mean.shape)
    luma_model = np.array([mean, chance.uniform(1, 40, mean.shape), held, chance.uniform(0, 2, mean.shape)], np.float32)
    chroma_model = chance.uniform([[[-20]], [[-20]], [[1]]], 20, (3, 6, width // 2)).astype(np.float32)
    planes = [
        (plane + chance.normal(0, by, plane.shape)).clip(0, 255).astype(np.uint8)
        for plane, by in ((mean, spread), (chroma_model[0] + 128, spread / 5), (chroma_model[1] + 128, spread / 5))
    ]
    return planes, luma_model, chroma_model


def slopes(plane):
    padded = np.pad(plane, 1, "edge")
    return np.array([padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]])


def probability(planes, luma_model, chroma_model, black):
    """The map, and the pixels that are too far from the model to be skipped."""
    luma, chroma = planes[0].astype(float), np.array(planes[1:], float) - 128
    mean, variance = luma_model[:2].astype(float)
    tint = chroma_model[:2].astype(float)
    shade = np.clip((luma + 8) / (mean + 8), 0.4, 1.5)[::2, ::2]
    colour = np.minimum(((chroma - tint) ** 2).sum(0), ((chroma - shade * tint) ** 2).sum(0))
    colour = doubled(colour / (chroma_model[2] + 4.5 + 0.002 * (tint**2).sum(0)))
    expected = np.minimum(mean, 255)
    flat_noise = variance + np.minimum(1.2 + 0.04 * expected, 4.5) + 0.0004 * expected**2
    edge_noise = flat_noise + 0.02 * (slopes(mean) ** 2).sum(0)
    light = (np.maximum(luma - black, 0) + 8) / (np.maximum(expected - black, 0) + 8)
    texture = ((slopes(luma) - light * slopes(mean)) ** 2).sum(0) / edge_noise
    solid = ramp(light, 0.6, 0.4) + ramp(light, 1.35, 1.8) + ramp(texture, 4, 22) + ramp(colour, 4, 14)
    changed = ramp((luma - expected) ** 2 / edge_noise + colour, 4, 16)
    return 255 * changed * (0.18 + 0.82 * np.minimum(solid, 1)), (luma - expected) ** 2 / flat_noise + colour > 10.01


@widths
@pytest.mark.parametrize(("spread", "black"), [(8, 0), (40, 0), (40, 70)])
def test_probability_matches_numpy(width, spread, black):
    planes, *models = scene(width, spread)
    found = np.full_like(planes[0], 77)
    background.probability(*planes, *models, found, black)
    expected, suspect = probability(planes, *models, black)
    checked = (suspect | (found > 0))[:, 1:-1]
    assert checked.any()
    assert_allclose(found[:, 1:-1][checked], expected[:, 1:-1][checked], atol=1.01)
    assert_array_equal(found[:, [0, -1]], found[:, [1, -2]])


def spread_of(variance, error, rate, eagerness):
    return np.clip(variance * (1 + (ramp(error - variance, 0, 0.01) * (3 * eagerness + 1) - 1) * rate), 0.5, 4000)


@widths
def test_learning_matches_numpy(width):
    (luma, u, v), luma_model, chroma_model = scene(width, 10)
    foreground, cover = noise(1, *luma.shape), (noise(2, *u.shape) > 200).astype(np.uint8)
    (mean, variance, held, still), tint = luma_model.astype(float), chroma_model.astype(float)
    background.learn(luma, u, v, foreground, cover, luma_model, chroma_model, 0.2, 0.1, 0.05, 1.5, 0, 1, 1)

    open_, error, calm = doubled(cover == 0), luma - mean, ramp(foreground.astype(float), 100, 0)
    steady = ramp(8 * np.minimum(variance, 30) + 40 - (luma - held) ** 2, 0, 0.01)
    waited = steady * (still + 0.2)
    rate = open_ * np.maximum(0.1 * calm, ramp(waited - 1.5, 0, 0.01) * ramp(calm, 0.8, 0.7))
    returned = (1 - steady) * ramp((held - mean) ** 2 - 4 * np.maximum(error**2, variance), 0, 0.01)
    eagerness = np.maximum(0.15 * ramp(waited, 0.3, 0.2), calm) + returned
    variance = spread_of(variance, error**2 + returned * (held - mean) ** 2, 0.05 * open_, eagerness)
    assert_allclose(luma_model, [mean + rate * error, variance, luma - steady * (luma - held), waited], atol=0.02)

    errors, rate = np.array([u, v]) - 128.0 - tint[:2], rate[::2, ::2]
    variance = spread_of(tint[2], (errors**2).sum(0), 0.05 * (cover == 0), np.maximum(0.15, ramp(rate, 0, 0.01)))
    assert_allclose(chroma_model, [*(tint[:2] + rate * errors), variance], atol=0.02)


@pytest.mark.parametrize("level", [0, 255], ids=["quiet", "busy"])
def test_every_pixel_gets_the_same_time_over_a_whole_cycle_of_turns(level):
    (luma, u, v), luma_model, chroma_model = scene(98, 0)
    luma_model[2], luma_model[3] = luma, 0
    for turn in range(6):
        models = luma_model, chroma_model
        background.learn(luma, u, v, np.full_like(luma, level), np.zeros_like(u), *models, 0.25, 0, 0, 9, turn, 2, 3)
    assert_allclose(luma_model[3], 0.75)


@pytest.mark.parametrize("width", [2, 17, 288])
def test_smoothing_matches_numpy(width):
    source, found = noise(0, 9, width), np.empty((9, width), np.uint8)
    smoothing.smooth(source, found)
    p = np.pad(source.astype(int), 1, "edge")
    assert_array_equal(found, (p[1:-1, 1:-1] + p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:]) // 5)


@widths
def test_fading_ghosts_matches_numpy(width):
    luma, mean, typical, foreground = noise(0, 4, 6, width)
    mean, typical = mean.astype(np.float32), typical.astype(np.float32)
    expected = foreground * (1 - 0.8 * ramp(abs(mean - typical) - 1.2 * abs(luma - typical), 0, 20))
    ghosts.fade(luma, mean, typical, foreground)
    assert_allclose(foreground, expected, atol=1.01)


@widths
def test_unexplained_foreground_and_its_skyline_match_numpy(width):
    foreground, cover, found = noise(0, 12, width), noise(1, 6, width // 2), np.empty((6, width // 2), np.uint8)
    expected = (foreground.reshape(6, 2, -1, 2).mean(axis=(1, 3)) > 120) & (cover < 128)
    assert blobs.unexplained(foreground, cover, 120, found) == expected.sum()
    assert_array_equal(found, expected)
    filled = expected.any(axis=0)
    ends = np.where(filled, expected.argmax(axis=0), 6), np.where(filled, 6 - expected[::-1].argmax(axis=0), 0)
    assert_array_equal(blobs.skyline(found), ends)


@pytest.mark.parametrize("source", [(32, 34), (33, 35), (43, 45), (64, 68), (101, 999)])
def test_scaling_matches_numpy(source):
    def colours(rows, columns):
        down, across = (np.indices((rows, columns)) + 0.5) / [[[rows]], [[columns]]]
        return np.array([40 + 100 * across, 220 - 100 * down, 60 + 70 * (across + down)])

    luma, (u, v) = np.empty((32, 34), np.uint8), np.empty((2, 16, 17), np.uint8)
    scaling.to_yuv(np.ascontiguousarray(colours(*source).transpose(1, 2, 0).round(), np.uint8), luma, u, v)
    assert_allclose(luma, np.tensordot([0.114, 0.587, 0.299], colours(32, 34), 1), atol=3)
    assert_allclose(u, 128 + np.tensordot([0.5, -0.331, -0.169], colours(16, 17), 1), atol=2.5)
    assert_allclose(v, 128 + np.tensordot([-0.081, -0.419, 0.5], colours(16, 17), 1), atol=2.5)


@pytest.mark.parametrize(
    ("bgr", "yuv"),
    [
        ((0, 0, 0), (0, 128, 128)),
        ((255,) * 3, (255, 128, 128)),
        ((255, 0, 0), (28, 255, 107)),
        ((0, 255, 255), (226, 0, 149)),
    ],
)
def test_the_purest_colours_do_not_wrap_round(bgr, yuv):
    luma, (u, v) = np.empty((32, 32), np.uint8), np.empty((2, 16, 16), np.uint8)
    scaling.to_yuv(np.full((40, 40, 3), bgr, np.uint8), luma, u, v)
    assert_allclose([luma.mean(), u.mean(), v.mean()], yuv, atol=1)
