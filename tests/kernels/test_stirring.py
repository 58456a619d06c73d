import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from edge_tracker.kernels import ghosts, stirring
from tests.kernels.pictures import doubled, noise


def blocks(plane):
    rows, columns = (side // 4 for side in plane.shape)
    return plane[: 4 * rows, : 4 * columns].reshape(rows, 4, columns, 4).swapaxes(1, 2).reshape(rows, columns, 16) * 1.0


def compare(luma, reference):
    stirred = np.full([side // 4 for side in luma.shape], 9, np.uint8)
    scratch = np.zeros((2, *stirred.shape), np.float32)
    return stirring.compare(luma, reference, scratch, stirred, 3, 5, 0.02), stirred, scratch


@pytest.mark.parametrize("width", [16, 18, 49, 144])
def test_the_change_in_each_block_matches_numpy(width):
    luma, reference = noise(width, 2, 14, width)
    seen, known = blocks(luma), blocks(reference)
    gain = (seen.mean(2, keepdims=True) + 4) / (known.mean(2, keepdims=True) + 4)
    residual, allowance = compare(luma, reference)[2]
    assert_allclose(residual, np.minimum((seen - known).var(2), (seen - gain * known).var(2)), rtol=1e-3)
    assert_allclose(allowance, 3 * (seen.mean(2) / 120).clip(0.3, 1) ** 2 + 0.02 * seen.var(2), rtol=1e-3)


def test_a_small_movement_stirs_once_and_light_does_not():
    reference = noise(0, 40, 48) // 4 + 60
    luma = (reference * 1.4).astype(np.uint8)
    luma[8:12, 20:24] = luma[8:12, 21:25]
    count, stirred, _ = compare(luma, reference)
    assert (count, stirred[2, 5], stirred.sum()) == (1, 2, 2)
    assert compare(luma, reference)[0] == 0


def test_presumed_foreground_matches_numpy():
    (luma, foreground), (u, v, mask), palette = noise(0, 2, 12, 20), noise(1, 3, 6, 10), noise(2, ghosts.COLOUR_BINS)
    across, down = ((doubled(plane).astype(int) - 104).clip(0, 47) // 6 for plane in (u, v))
    bins, found_bins, changed = (
        (luma.astype(int) >> 4) * 64 + 8 * across + down,
        np.zeros(u.shape, np.intc),
        foreground / 255,
    )
    presumed = 255 * (1 - changed) + palette[bins] * changed
    expected = foreground + doubled(mask) / 255 * (presumed - foreground)
    ghosts.presume(luma, u, v, mask, palette, foreground)
    ghosts.colour_bins(luma, u, v, found_bins)
    assert_allclose(foreground, expected, atol=2)
    assert_array_equal(found_bins, bins[::2, ::2])


def test_only_what_a_presumed_figure_has_left_is_learned():
    luma, (u, v, mask, cover) = noise(0, 12, 20), noise(1, 4, 6, 10)
    mask, cover, mean, chroma = (
        mask // 128,
        cover // 128,
        np.zeros((12, 20), np.float32),
        np.zeros((3, 6, 10), np.float32),
    )
    left, kept = mask > cover, mask & cover
    assert ghosts.reveal(luma, u, v, cover, mask, mean, chroma) == kept.sum()
    assert_array_equal(mask, kept)
    assert_array_equal(mean, luma * doubled(left))
    assert_array_equal(chroma[0], (u - 128.0) * left)
