import cv2
import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources.recording import open_recording
from tests.rigs.videos import film

INFO = "\ufeff[Sequence]\r\nname=hall 100%\r\nimDir=img1\r\nframeRate=7\r\n"


def shoot(folder, name="{}.png"):
    """Twelve images, each brighter than the last."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, 13):
        cv2.imwrite(str(folder / name.format(number)), np.full((48, 64, 3), 20 * number, np.uint8))
    return folder


def read(path, **options):
    with open_recording(path, **options) as recording:
        frames = list(recording)
    assert recording.length == len(frames)
    return frames


@pytest.mark.parametrize("name", ["{}.png", "{:06}.jpg", "Entrée ({}).JPEG"])
def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path, name):
    for clutter in ("Thumbs.db", "._1.png", "notes.txt"):
        (shoot(tmp_path, name) / clutter).write_text("no image")
    frames = read(tmp_path, fps=5, rotate=90)
    assert [frame.y.mean() for frame in frames] == pytest.approx(np.arange(20, 241, 20), abs=2)
    assert [frame.seconds for frame in frames] == pytest.approx(np.arange(12) / 5)
    assert frames[0].size == (48, 64)


@pytest.mark.parametrize("given", ["", "img1", "img1/%06d.jpg"])
@pytest.mark.parametrize(("fps", "rate"), [(None, 7), (10, 10)])
def test_a_motchallenge_sequence_brings_its_own_rate(tmp_path, given, fps, rate):
    shoot(tmp_path / "img1", "{:06}.jpg")
    (tmp_path / "seqinfo.ini").write_text(INFO)
    assert read(tmp_path / given, fps=fps)[-1].seconds == pytest.approx(11 / rate)


def test_a_pattern_takes_only_its_own_images_and_a_video_may_be_named_like_one(tmp_path):
    shoot(shoot(tmp_path, "in{:03}.png"), "mask{:03}.png")
    assert len(read(tmp_path / "in%03d.png", fps=5)) == 12
    assert len(read(film(tmp_path / "100%d.mp4", [np.zeros((48, 64, 3), np.uint8)] * 3))) == 3


@pytest.mark.parametrize(
    ("given", "fps", "spoil", "cause"),
    [
        ("", None, lambda folder: None, "give their frame rate with --fps"),
        ("%d.png", None, lambda folder: None, "give their frame rate with --fps"),
        ("", float("nan"), lambda folder: None, "--fps must be"),
        ("%d.jpg", 5, lambda folder: None, "needs two or more"),
        ("", 5, lambda folder: (folder / "7.png").write_bytes(b""), r"7\.png: it is not an image"),
        (
            "",
            5,
            lambda folder: cv2.imwrite(str(folder / "7.png"), np.zeros((50, 50), np.uint8)),
            r"7\.png: it is 50x50",
        ),
        ("", None, lambda folder: (folder / "seqinfo.ini").write_text("frameRate=7"), "needs a frameRate"),
    ],
)
def test_a_bad_sequence_is_refused_with_the_cause(tmp_path, given, fps, spoil, cause):
    spoil(shoot(tmp_path))
    with pytest.raises(InputError, match=cause):
        read(tmp_path / given, fps=fps)
