from fractions import Fraction

import av
import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.frame import working_size
from edge_tracker.sources.pictures import for_drawing, stored_size
from edge_tracker.sources.timeline import FrameGrid, Timeline
from edge_tracker.sources.video import VideoFile
from edge_tracker.sources.writer import write_video


def encode(path, codec="h264", size=(64, 48), pixels="yuv420p", frames=30, turn=0, rate=10, aspect=None, **options):
    """Noise, with a white top left quarter and a black bottom right one."""
    (width, height), chance = size, np.random.default_rng(0)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate, width=width, height=height, pix_fmt=pixels)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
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


def remux(source, path, *, in_decoding_order=False):
    with av.open(str(source)) as reader, av.open(str(path), "w") as writer:
        stream = writer.add_stream_from_template(reader.streams.video[0])
        for packet in reader.demux():
            if packet.size:
                packet.stream = stream
                if in_decoding_order:
                    packet.pts = packet.dts = packet.dts + 2 * packet.duration
                writer.mux(packet)
    return path


@pytest.mark.parametrize("rate", [10, 24, Fraction(30000, 1001), Fraction(2997, 100)])
def test_the_same_pictures_get_the_very_same_times_in_every_container(tmp_path, rate):
    original = encode(tmp_path / "a.mp4", rate=rate, frames=60)
    copies = [remux(original, tmp_path / f"a.{suffix}") for suffix in ("ts", "mkv", "flv", "h264")]
    times = [frame.seconds for frame in read(original)]
    assert times == pytest.approx(np.arange(60) / float(rate), abs=1e-5)
    assert [[frame.seconds for frame in read(copy)] for copy in copies] == [times] * len(copies)


def test_b_frames_that_are_stamped_in_the_order_of_decoding_keep_their_time(tmp_path):
    avi = encode(tmp_path / "a.avi")
    copy = remux(encode(tmp_path / "a.mp4"), tmp_path / "b.mp4", in_decoding_order=True)
    for path in (avi, copy):
        with av.open(str(path)) as container:
            stamps = [picture.pts for picture in container.decode()]
        assert stamps != sorted(stamps)
        assert [frame.seconds for frame in read(path)] == pytest.approx(np.arange(30) / 10)


def test_the_grid_leaves_uneven_times_alone_and_never_drifts():
    grid, uneven = FrameGrid(25), [0, 0.04, 0.093, 0.133, 0.5, 0.58]
    assert [grid.snap(seconds) for seconds in uneven] == pytest.approx(uneven)
    grid, slightly_fast = FrameGrid(25), np.arange(5000) * 0.0395
    assert [grid.snap(seconds) for seconds in slightly_fast] == pytest.approx(slightly_fast, abs=0.021)


def test_a_given_frame_rate_overrules_the_files(tmp_path):
    assert [frame.seconds for frame in read(encode(tmp_path / "a.mp4"), fps=4)] == pytest.approx(np.arange(30) / 4)


@pytest.mark.parametrize(
    ("name", "size", "aspect", "shown"),
    [
        ("a.mp4", (704, 240), Fraction(5, 11), (704, 528)),
        ("a.h264", (176, 120), Fraction(1, 2), (176, 240)),
        ("a.ts", (120, 120), Fraction(16, 9), (213, 120)),
        ("a.mkv", (704, 288), None, (704, 528)),
        ("a.mkv", (704, 288), Fraction(1), (704, 288)),
        ("a.mp4", (160, 120), Fraction(72), (160, 120)),
    ],
)
def test_pixels_are_made_square(tmp_path, name, size, aspect, shown):
    path = encode(tmp_path / name, size=size, aspect=aspect, frames=2)
    frame, turned = read(path)[0], read(path, rotate=90)[0]
    assert (frame.size, frame.y.shape[::-1], stored_size(frame)) == (shown, working_size(*shown), size)
    assert (turned.size, stored_size(turned)) == (shown[::-1], size[::-1])
    assert for_drawing(frame).shape[1::-1] == for_drawing(turned).shape[:2] == pytest.approx(shown, abs=1)


def test_a_frozen_stretch_is_reported_once(tmp_path, caplog):
    image = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
    with av.open(str(tmp_path / "a.mov"), "w") as container:
        stream = container.add_stream("png", 2, width=64, height=48, pix_fmt="rgb24")
        for _ in range(40):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode(None))
    assert len(read(tmp_path / "a.mov")) == 40
    assert caplog.text.count("the picture is frozen at 10 s") == 1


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


@pytest.mark.parametrize(("missing", "codec"), [(set(), "h264"), ({"libx264"}, "mpeg4")])
def test_written_frames_come_back_with_their_times_and_levels(tmp_path, monkeypatch, missing, codec):
    frames = read(encode(tmp_path / "a.mp4"))
    monkeypatch.setattr(av, "codecs_available", av.codecs_available - missing)
    kept = [frames[0], frames[1], frames[7], frames[8]]
    with write_video(tmp_path / "b.mp4", 10) as video:
        for frame in kept:
            video.write(frame)
    copies = read(tmp_path / "b.mp4")
    assert [frame.seconds for frame in copies] == pytest.approx([0, 0.1, 0.7, 0.8])
    assert np.abs(copies[2].y.astype(int) - kept[2].y).mean() < 3
    with av.open(str(tmp_path / "b.mp4")) as container:
        assert container.streams.video[0].codec_context.name == codec


def test_time_rises_steadily_through_missing_falling_and_leaping_stamps():
    timeline = Timeline(longest_step=5)
    times = [timeline.place(stamp, 1) for stamp in (70, 72, None, 74, 3, 5, 900, 900)]
    timeline.skip(10)
    assert [*times, timeline.place(902, 1)] == [0, 2, 3, 4, 5, 7, 8, 9, 20]
