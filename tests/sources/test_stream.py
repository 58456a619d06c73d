"""Real H.264 packets, arriving by a clock that the tests move."""

from itertools import pairwise
from types import SimpleNamespace

import av
import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources import stream, thrift
from edge_tracker.sources.reception import Reception
from edge_tracker.sources.source import Source
from tests.rigs.videos import grainy

FPS = 10
ROOM = np.random.default_rng(0).integers(60, 200, (6, 8, 3), np.uint8).repeat(12, 0).repeat(12, 1)


def send(path, images, rate=FPS, **options):
    with av.open(str(path), "w") as container:
        settings = {"g": "20", "tune": "zerolatency", "preset": "veryfast", "sc_threshold": "0"} | options
        video = container.add_stream("libx264", rate, settings, width=96, height=72)
        for image in images:
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        container.mux(video.encode(None))
    return path


def passers_by(seconds):
    for number in range(seconds * FPS):
        image = grainy(ROOM, number)
        image[20:60, (left := 2 * number % 80) : left + 16] = 255
        yield image


@pytest.fixture
def receive(monkeypatch):
    clock = SimpleNamespace(now=0.0, busy=0.0)
    monkeypatch.setattr(stream, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.busy))

    def frames_and_error(path, *, arrival=lambda number: number / FPS, alter=None, cost=0.0, reception=None):
        def packets():
            for number, packet in enumerate(container.demux(video)):
                clock.now = max(clock.now, arrival(number))
                if packet.size and (not alter or alter(number, packet) is not False):
                    yield packet

        frames, clock.now = [], 0.0
        with av.open(str(path)) as container, pytest.raises(InputError) as caught:
            video = container.streams.video[0]
            for frame in stream.live_frames(video, packets(), Source("rtsp://door"), reception or Reception()):
                frames.append(frame)
                clock.now, clock.busy = clock.now + cost, clock.busy + cost
        return frames, str(caught.value)

    return frames_and_error


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    return send(tmp_path_factory.mktemp("stream") / "walks.ts", passers_by(40), g="40")


def steps(frames):
    return np.diff([frame.seconds for frame in frames])


def damaging(every):
    def damage(number, packet):
        if number % every == every - 1:
            data = bytes(packet)
            packet.update(data[: len(data) // 2].ljust(len(data), b"\xa5"))

    return damage


def test_damage_costs_no_more_than_the_damaged_frames_and_is_noted(receive, walks):
    frames, _ = receive(walks, alter=damaging(25), reception=(reception := Reception()))
    assert reception.harmed
    assert any(frame.picture.is_corrupt for frame in frames)
    assert len(frames) >= 384 and steps(frames).max() < 0.21


def test_heavy_damage_gives_no_frames_until_it_has_passed(receive, walks):
    reception, named = Reception(), "its pictures are too damaged to be used"
    assert receive(walks, alter=damaging(2), reception=reception)[1] == named
    assert receive(walks, alter=damaging(2), reception=reception) == ([], named)
    assert reception.lost > 40
    assert any(receive(walks, reception=reception)[0] for _ in range(10))
    assert len(receive(walks, reception=reception)[0]) == 400 and not reception.harmed


@pytest.mark.parametrize("structure", ["bframes=0", "bframes=3:b-adapt=0", "bframes=3:b-adapt=0:b-pyramid=none"])
def test_a_large_stream_is_thinned_evenly_and_looks_the_same(receive, tmp_path, monkeypatch, structure):
    path = send(tmp_path / "a.ts", passers_by(10), rate=25, g="40", tune="psnr", **{"x264-params": structure})
    whole = {round(25 * frame.seconds): frame for frame in receive(path, arrival=lambda number: number / 25)[0]}
    monkeypatch.setattr(thrift, "LARGE_PIXELS", 96 * 72)
    thinned, _ = receive(path, arrival=lambda number: number / 25)
    assert len(whole) >= 98 and 45 <= len(thinned) <= 55 and steps(thinned).max() < 0.121
    for frame in thinned:  # scaled down as 720p is
        error = whole[round(25 * frame.seconds)].y.astype(int) - frame.y
        assert np.abs(error.reshape(18, 4, 24, 4).mean((1, 3))).mean() < 1


def test_a_stream_of_nothing_but_damage_is_named(receive, walks):
    def ruin(number, packet):
        if number > 20:
            packet.update(bytes(packet.size))

    assert receive(walks, alter=ruin)[1] == "its pictures are too damaged to be used"


@pytest.mark.parametrize("factor", [1 / 90, 1 / 3, 0.7, 2, 90])
def test_stamps_at_the_wrong_rate_are_put_right_within_two_seconds(receive, walks, factor):
    def restamp(number, packet):
        packet.pts = packet.dts = round(packet.pts * factor)

    frames, error = receive(walks, alter=restamp, cost=0.01)
    assert error == "it closed the stream"
    assert steps(frames)[2 * FPS :] == pytest.approx(1 / FPS, rel=0.02)


def test_a_camera_that_slows_down_at_night_under_unchanged_stamps_is_followed(receive, walks):
    frames, _ = receive(walks, arrival=lambda number: (number + 2 * max(0, number - 250)) / FPS)
    assert steps(frames)[-50:] == pytest.approx(3 / FPS)


@pytest.mark.parametrize(
    "arrival",
    [
        pytest.param(lambda number: max(0, number - 60) / FPS, id="a burst at the start"),
        pytest.param(lambda number: number // 20 * 2, id="segments"),
        pytest.param(lambda number: (number if number % 70 < 40 else number // 70 * 70 + 70) / FPS, id="stalls"),
        pytest.param(lambda number: (number + np.clip(number - 200, 0, 20)) / FPS, id="congestion"),
        pytest.param(lambda number: number / FPS + np.random.default_rng(number).uniform(0, 0.3), id="jitter"),
    ],
)
def test_true_stamps_are_kept_through_a_bad_network(receive, walks, arrival):
    assert steps(receive(walks, arrival=arrival)[0]) == pytest.approx(1 / FPS)


def test_a_stream_that_cannot_be_decoded_in_time_is_given_up(receive, walks):
    assert "sub-stream" in receive(walks, cost=1.5 / FPS)[1]


@pytest.mark.parametrize(
    ("options", "within"),
    [({"qp": "25"}, 15), ({"crf": "40"}, 30), ({"b": "50k"}, 30), ({"b": "9k", "maxrate": "9k", "bufsize": "9k"}, 65)],
)
def test_a_picture_that_freezes_in_front_of_the_encoder_is_found(receive, tmp_path, options, within):
    frames, error = receive(send(tmp_path / "a.ts", [*passers_by(2), *[ROOM] * within * FPS], **options))
    assert error == "its picture is frozen" and frames[-1].seconds > 10


def test_a_frozen_picture_is_found_without_key_frames(receive, tmp_path):
    frames, error = receive(send(tmp_path / "a.ts", [ROOM] * 200 * FPS, g="9999"))
    assert error == "its picture is frozen" and frames[-1].seconds > 100


@pytest.mark.parametrize("options", [{"crf": "45"}, {"crf": "51", "g": "200"}, {"b": "5k"}])
def test_a_sleeper_in_a_heavily_compressed_stream_is_not_frozen(receive, tmp_path, options):
    frames, error = receive(send(tmp_path / "a.ts", (grainy(ROOM, seed) for seed in range(600)), **options))
    assert error == "it closed the stream"
    assert np.mean([np.array_equal(*pair) for pair in pairwise(frame.y for frame in frames)]) > 0.25


def test_a_black_picture_is_left_to_be_called_dark(receive, tmp_path):
    assert receive(send(tmp_path / "a.ts", [ROOM * 0] * 300))[1] == "it closed the stream"
