import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from edge_tracker.errors import InputError
from edge_tracker.training.folders import read_folder, write_folder
from edge_tracker.training.silhouettes import Silhouette

BODY = cv2.fillConvexPoly(np.zeros((160, 90), np.uint8), np.array([(40, 16), (10, 143), (73, 143)]), 255)
PHOTO = np.random.default_rng(0).integers(0, 256, (*BODY.shape, 3), np.uint8)


@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("plain.png", BODY),
        ("black on white.PNG", ~BODY),
        ("deeper/zero and one.png", BODY // 255),
        ("sixteen bits.tif", BODY.astype(np.uint16) * 257),
        ("red.bmp", np.dstack([0 * BODY, 0 * BODY, BODY // 2])),
        ("cut-out ü.png", np.dstack([PHOTO, BODY])),
        ("opaque.png", np.dstack([BODY, BODY, BODY, BODY | 255])),
        ("lossy.jpg", BODY),
    ],
)
def test_any_way_of_saving_gives_the_same_silhouette(tmp_path, name, image):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, image)[1])
    (tmp_path / "._plain.png").write_text("left by a Mac")
    (tmp_path / "Thumbs.db").write_text("left by Windows")
    cv2.imwrite(str(tmp_path / "erased.png"), np.dstack([PHOTO, 0 * BODY]))
    (found,) = read_folder(tmp_path)
    assert_array_equal(found.mask >= 128, Silhouette.cut(BODY).mask >= 128)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "not a readable image"), (b"text", "not a readable"), (cv2.imencode(".png", PHOTO)[1], "not a silhouette")],
    ids=["empty", "text", "photograph"],
)
def test_a_bad_image_is_named(tmp_path, data, cause):
    (tmp_path / "bad.png").write_bytes(data)
    with pytest.raises(InputError, match=f"bad.png is {cause}"):
        read_folder(tmp_path)


def test_a_written_folder_keeps_masks_walks_and_times(tmp_path):
    written = [Silhouette.cut(BODY), Silhouette.cut(BODY, 7, 12.3, PHOTO)]
    write_folder(written, tmp_path)
    for before, after in zip(written, read_folder(tmp_path), strict=True):
        assert (after.walk, after.seconds) == (before.walk, before.seconds)
        assert_array_equal(after.mask, before.mask)
