import av
import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.frame import working_size
from edge_tracker.sources.pictures import for_drawing
from edge_tracker.sources.timeline import Timeline
from edge_tracker.sources.video import VideoFile
from edge_tracker.sources.writer import write_video


def encode(path, codec="h264", size=(64, 48), pixels="yuv420p", frames=30, turn=0, **options):
    """Noise, with a white top left quarter and a black bottom right one."""
    (width, height), chance = size, np.random.default_rng(0)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, 10, width=width, height=height, pix_fmt=pixels)
        if turn:
            stream.set_display_rotation(turn)
        for _ in range(frames):
            image = chance.integers(100, 150, (height, width, 3), np.uint8)
            image[: height // 2, : width // 2], image[height // 2 :, width // 2 :] = 255, 0
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        container.mux(stream.encode(None))
    return path


def read(path, **options):
    with VideoFile(path, **options) as video:
        return list(video)


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "h264", "yuv420p"),
        ("a.mkv", "h264", "yuv420p10le"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("a.mov", "png", "rgb24"),
        ("a.mkv", "ffv1", "gray"),
        ("a.ts", "h264", "yuv420p"),
        ("a.h264", "h264", "yuv420p"),
        ("12:30 été %d.mp4", "mpeg4", "yuv420p"),
    ],
)
def test_every_format_gives_all_frames_in_full_range_and_timed_from_zero(tmp_path, name, codec, pixels):
    frames = read(encode(tmp_path / name, codec, pixels=pixels))
    assert [frame.seconds for frame in frames] == pytest.approx(np.arange(30) / 10)
    assert frames[0].y[4, 4] > 250 and frames[0].y[-4, -4] < 5


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    path = encode(tmp_path / "a.mkv")
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    assert len(read(path)) == 30


def test_an_odd_size_is_tracked_small_and_drawn_large(tmp_path):
    frame = read(encode(tmp_path / "a.avi", "mjpeg", (631, 475), "yuvj444p", frames=2))[0]
    assert (frame.size, frame.y.shape[::-1]) == ((631, 475), working_size(631, 475))
    assert for_drawing(frame).shape == (474, 630, 3)


@pytest.mark.parametrize(
    ("rotate", "noted", "white"), [(90, 0, (4, -4)), (180, 0, (-4, -4)), (270, 0, (-4, 4)), (0, 90, (-4, 4))]
)
def test_pictures_are_turned_as_the_config_or_the_phone_says(tmp_path, rotate, noted, white):
    frame = read(encode(tmp_path / "a.mp4", turn=noted), rotate=rotate)[0]
    assert frame.y[white] > 250 and for_drawing(frame)[white].mean() > 250
    assert frame.size == frame.y.shape[::-1] == ((64, 48) if rotate == 180 else (48, 64))


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})]
)
def test_a_truncated_file_is_refused(tmp_path, name, options):
    path = encode(tmp_path / name, "mpeg4", (160, 120), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=f"video .*{name}: .*truncated"):
        read(path)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "No such file"),
        ("a.mp4", lambda path: path.touch(), "is empty"),
        ("a.mp4", lambda path: path.mkdir(), "directory"),
        ("a.mp4", lambda path: path.write_text("words " * 999), "not a video"),
        ("a.txt", lambda path: path.write_text("words " * 999), "no video"),
        ("a.png", lambda path: encode(path, "png", pixels="rgb24", frames=1), "still picture"),
        ("a.mp4", lambda path: encode(path, size=(16, 16)), "16x16 picture cannot be tracked"),
    ],
)
def test_what_is_no_video_is_refused_with_the_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=f"video .*{name}: .*{cause}"):
        read(tmp_path / name)


def test_written_frames_come_back_with_their_times_and_levels(tmp_path):
    frames = read(encode(tmp_path / "a.mp4"))
    kept = [frames[0], frames[1], frames[7], frames[8]]
    with write_video(tmp_path / "b.mp4", 10) as video:
        for frame in kept:
            video.write(frame)
    copies = read(tmp_path / "b.mp4")
    assert [frame.seconds for frame in copies] == pytest.approx([0, 0.1, 0.7, 0.8])
    assert np.abs(copies[2].y.astype(int) - kept[2].y).mean() < 3


def test_time_rises_steadily_through_missing_falling_and_leaping_stamps():
    timeline = Timeline(longest_step=5)
    times = [timeline.place(stamp, 1) for stamp in (70, 72, None, 74, 3, 5, 900, 900)]
    timeline.skip(10)
    assert [*times, timeline.place(902, 1)] == [0, 2, 3, 4, 5, 7, 8, 9, 20]
