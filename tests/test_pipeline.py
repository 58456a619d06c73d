"""The real tracker with the counter and the store, through what happens to a stream."""

import cv2
import numpy as np
import pytest

from edge_tracker.counting import Layout, Line, LineCrossed, Zone
from edge_tracker.frame import Frame
from edge_tracker.pipeline import Pipeline
from edge_tracker.scenes import Person, Route, Scene
from edge_tracker.service.daemon import SETTLE_SECONDS
from edge_tracker.service.store import Store

LAYOUT = Layout({"middle": Zone([(0.3, 0), (0.7, 0), (0.7, 1), (0.3, 1)])}, {"door": Line([(0.5, 1), (0.5, 0)])})
WALK = Scene([Person(Route((-5.2, -0.5), start=1, speed=2.2).to((5.2, -0.5)))], seconds=8)
STAY = Scene([Person(Route((-5.2, -0.5), start=1, speed=2).to((0, -0.5)).wait(60))], seconds=8)


def play(pipeline, pictures):
    return [event for image, seconds, *_ in pictures for event in pipeline.step(Frame.from_bgr(image, seconds))[1]]


def test_one_config_gives_the_same_events_at_any_resolution():
    shots = list(WALK.shots((640, 360)))
    small, large = (
        play(Pipeline(LAYOUT), ((cv2.resize(shot.image, size), shot.seconds) for shot in shots))
        for size in ((640, 360), (1920, 1080))
    )
    assert [event.type for event in small] == [event.type for event in large]
    crossings = [event.stream_seconds for event in small + large if isinstance(event, LineCrossed)]
    assert crossings == pytest.approx([3.36] * 2, abs=0.15)


def test_no_crossing_spans_a_gap_in_the_frames_times():
    pipeline = Pipeline(LAYOUT)
    play(
        pipeline,
        ((image, seconds + 60 * (seconds > 3.5)) for image, seconds, _ in WALK.shots() if abs(seconds - 3.4) > 0.3),
    )
    assert pipeline.counter.totals.lines == {}


@pytest.mark.parametrize("damage", ["grey", "smeared"])
def test_a_second_of_damaged_frames_gives_no_event(damage):
    pictures = list(Scene([], 7).shots())
    for image, _, _ in pictures[30:40]:
        image[0 if damage == "grey" else 120 :] = 128 if damage == "grey" else image[120]
    assert play(Pipeline(LAYOUT), pictures) == []


@pytest.mark.parametrize(("after", "expected"), [(STAY, 1), (Scene([], 8), 0)], ids=["stayed", "left"])
def test_after_a_restart_the_picture_says_whether_someone_is_still_there(tmp_path, after, expected):
    play(before := Pipeline(LAYOUT), STAY.shots())
    assert before.counter.zone_count("middle") == 1
    with Store(tmp_path) as store:
        store.save_scene(before.tracker.export_scene())
        store.load_scene((pipeline := Pipeline(LAYOUT)).tracker, occupants=True)
    play(
        pipeline, ((after.shot(20 + seconds).image, seconds) for seconds in np.arange(0, SETTLE_SECONDS, 0.1).tolist())
    )
    assert pipeline.counter.zone_count("middle") == expected
