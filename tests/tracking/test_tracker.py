"""The Python API."""

import io
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge_tracker import Frame, InputError, Tracker
from edge_tracker.scenes import Person, Route, Scene, doorway, traffic
from edge_tracker.scenes.library import drone
from edge_tracker.tracking.background.model import Background
from tests.situations.stage import SIZE, across, wing

GREY = np.full((48, 64, 3), 120, np.uint8)


@pytest.fixture(scope="module")
def walk():
    return list(Scene([Person(across(-1, start=1))], 9).shots(SIZE, 10))


@pytest.fixture(scope="module")
def visit():
    """Someone walks in, and sits from the sixth second on."""
    person = Person(Route(wing(-1, "left"), start=1).to((0, -1)).wait(60), postures=[(5, "sit")])
    return list(Scene([person], 12).shots(SIZE, 10))


def play(tracker, shots, change=lambda image: image):
    return [tracker.update(change(shot.image), shot.seconds) for shot in shots]


def ids(results):
    return {track.id for tracks in results for track in tracks}


def saved(tracker):
    file = io.BytesIO()
    np.savez(file, **tracker.export_scene())
    return dict(np.load(io.BytesIO(file.getvalue())))


def test_a_replay_gives_equal_tracks_and_trackers_share_nothing(walk):
    first, second = Tracker(), Tracker()
    results = [(first.update(shot.image, shot.seconds), second.update(shot.image, shot.seconds)) for shot in walk]
    assert all(a == b for a, b in results)
    assert ids(a for a, _ in results) == {1}


def test_an_empty_view_is_mapped_only_in_reviews_and_a_person_in_every_frame(monkeypatch):
    mapped, work = [], Background.probability
    monkeypatch.setattr(Background, "probability", lambda *call: mapped.append(call[1].seconds) or work(*call))
    results = play(Tracker(), Scene([Person(across(-1, start=2))], 6).shots(SIZE, 30))
    assert [sum(second <= seconds < second + 1 for seconds in mapped) for second in (1, 5)] == [3, 30]
    assert ids(results) == {1}


def test_a_frame_gives_the_same_tracks_as_its_image(walk):
    tracker = Tracker()
    assert [tracker.update(Frame.from_bgr(shot.image, shot.seconds)) for shot in walk] == play(Tracker(), walk)


def test_box_velocity_and_heading_are_in_the_pixels_of_the_source(walk):
    (track,) = play(Tracker(), walk[:50], lambda image: cv2.resize(image, None, fx=3, fy=3))[-1]
    truth, before = (np.array(shot.boxes[0]) * 3 for shot in (walk[49], walk[39]))
    assert track.box.top == pytest.approx(truth[1], abs=0.1 * truth[3])
    assert track.box.height == pytest.approx(truth[3], rel=0.1)
    assert track.velocity[0] == pytest.approx(truth[0] + truth[2] / 2 - before[0] - before[2] / 2, rel=0.2)
    assert (track.state, round(track.heading / 30)) == ("moving", 3)


@pytest.mark.parametrize(
    "change",
    [lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), lambda image: image[:, ::-1], np.asfortranarray],
    ids=["grey", "mirrored view", "column order"],
)
def test_other_layouts_of_an_image_are_tracked(walk, change):
    assert ids(play(Tracker(), walk, change)) == {1}


def test_the_way_before_confirmation_is_given_once(walk):
    reports = [(shot.seconds, tracks[0]) for shot, tracks in zip(walk, play(Tracker(), walk), strict=True) if tracks]
    (seconds, first), *later = reports
    assert first.earlier
    assert all(sighting.seconds < seconds for sighting in first.earlier)
    assert not any(track.earlier for _, track in later)


def test_ids_go_on_after_relearning_and_after_a_change_of_size(walk):
    tracker = Tracker()
    assert ids(play(tracker, walk[:40])) == {1}
    tracker.relearn()
    later = [shot._replace(seconds=shot.seconds + 4) for shot in walk]
    assert ids(play(tracker, later[:40])) == {2}
    latest = [shot._replace(seconds=shot.seconds + 8) for shot in walk]
    assert ids(play(tracker, latest, lambda image: image[:160])) == {3}


def test_a_gap_ends_a_walker_and_keeps_a_sitter(walk, visit):
    tracker = Tracker()
    play(tracker, walk[:40])
    assert tracker.update(walk[40].image, 100) == []
    assert not tracker.hidden_ids
    tracker = Tracker()
    play(tracker, visit[:90])
    assert [len(tracker.update(shot.image, shot.seconds + 9000)) for shot in visit[90:]] == [1] * 30


@pytest.mark.parametrize(("occupants", "still_there", "count"), [(True, True, 1), (True, False, 0), (False, True, 0)])
def test_a_restored_sitter_is_counted_only_if_the_picture_shows_them(visit, occupants, still_there, count):
    before, after = Tracker(), Tracker()
    play(before, visit[:90])
    after.restore_scene(saved(before), occupants=occupants)
    assert {len(tracks) for tracks in play(after, visit[90:95] if still_there else visit[:5])} == {count}


def test_a_saved_scene_of_another_view_is_dropped_at_once(walk):
    before, after = Tracker(), Tracker()
    play(before, walk, lambda image: image[::-1])
    after.restore_scene(saved(before), occupants=True)
    assert play(after, walk) == play(Tracker(), walk)


def test_a_saved_scene_outlasts_a_start_in_the_dark(walk):
    before, after = Tracker(), Tracker()
    play(before, walk)
    after.restore_scene(saved(before))
    play(after, walk[:5], np.zeros_like)
    assert after.view == "dark"
    np.testing.assert_array_equal(saved(after)["luma"], saved(before)["luma"])


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("version", lambda value: value + 1),
        ("luma", lambda value: value[:, 2:]),
        ("luma", lambda value: value * np.nan),
        ("luma", lambda value: value[:3]),
        ("chroma", lambda value: value.astype(str)[0, 0]),
        ("heights", lambda value: -value),
        ("presumed", lambda value: value[1:]),
        ("occupants", lambda value: np.zeros((1, 6))),
    ],
)
def test_a_damaged_scene_is_refused(walk, name, damage):
    tracker = Tracker()
    play(tracker, walk)
    arrays = saved(tracker)
    with pytest.raises(InputError, match=r"damaged|another version"):
        Tracker().restore_scene(arrays | {name: damage(arrays[name])})


@pytest.mark.parametrize(
    ("image", "seconds", "cause"),
    [
        (None, 0, "got NoneType"),
        (GREY.astype(float), 0, "got float64"),
        (np.zeros((48, 64, 4), np.uint8), 0, "BGR or grey"),
        (GREY[:8], 0, "64x8 picture"),
        (GREY[:0], 0, "64x0 picture"),
        (GREY, None, "needs its time"),
        (GREY, math.nan, "finite"),
        (GREY, -1, "never fall"),
    ],
)
def test_bad_input_names_its_cause_and_spoils_nothing(image, seconds, cause):
    tracker = Tracker()
    tracker.update(GREY, 0)
    with pytest.raises(InputError, match=cause):
        tracker.update(image, seconds)
    assert tracker.update(GREY, 0.1) == []


@pytest.mark.parametrize("polygon", [[(0, 0), (1, 1)], [(0, 0), (640, 0), (640, 480)], [1, 2, 3]])
def test_a_bad_mask_is_refused(polygon):
    with pytest.raises(InputError, match="mask needs"):
        Tracker().ignore([polygon])


@pytest.mark.parametrize("moving_camera", [False, True])
@pytest.mark.parametrize("shape", ["upright", "overhead", "vehicle"])
def test_chaos_at_any_size_and_pace_gives_only_finite_boxes(shape, moving_camera):
    scene = {"upright": Scene([Person(across(-1, start=1))], 4), "overhead": doorway(1), "vehicle": traffic(4, 4)}[
        shape
    ]
    chance, tracker, seconds, boxes = np.random.default_rng(0), Tracker(shape, moving_camera=moving_camera), 0.0, []
    calm = [
        shot.image for shot in replace(scene, camera=drone(0) if shape == "vehicle" else scene.camera).shots(SIZE, 10)
    ][:40]
    for size in (32, 32), (33, 257), (1023, 129), (321, 241):
        for image in calm:  # so that there are tracks for the chaos to throw about
            seconds += 0.1
            tracker.update(cv2.resize(image, size), seconds)
        for step in range(25):
            image, seconds = cv2.resize(calm[-1], size), seconds + chance.choice([0, 1e-6, 0.03, 0.1, 0.4])
            cv2.ellipse(image, (step * size[0] // 25, size[1] // 2), (size[0] // 9, size[1] // 4), step, 0, 360, 9, -1)
            image[: chance.integers(size[1]) * (step % 7 == 6)] = chance.integers(256)
            boxes += [track.box for track in tracker.update(image, seconds)]
        assert tracker.inspect().owners.shape == tracker.inspect().foreground.shape
    assert boxes
    assert np.isfinite(boxes).all()
    assert all(box.width > 0 and box.height > 0 for box in boxes)
