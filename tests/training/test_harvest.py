import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.frame import Frame
from edge_tracker.scenes import Camera, Person, Pet, Prop, Route, Scene, doorway, silhouette, traffic
from edge_tracker.training import harvest as harvesting
from edge_tracker.training.fit import overlaps, train
from edge_tracker.training.harvest import harvest
from edge_tracker.training.silhouettes import Silhouette
from edge_tracker.training.subject import kind_of_people

SIZE = (288, 216)


def frames(scene):
    return (Frame.from_bgr(shot.image, shot.seconds) for shot in scene.shots(SIZE))


def walker(start, y=0.0, x=0.0, look=0):
    return Person(Route((x - 5.5, y), start=start, speed=1.6).to((x + 5.5, y)), look=look)


def likeness(found, actor):
    """To what the actor alone looked like at that moment."""
    if not actor.route.start <= found.seconds <= actor.route.end:
        return 0
    if (mask := silhouette(actor, Camera(), found.seconds)).max() == 0:
        return 0
    ours, true = found.patch(1.0), Silhouette.cut(mask).patch(1.0)
    return np.minimum(ours, true).sum() / np.maximum(ours, true).sum()


def test_only_whole_lone_walkers_are_kept():
    lone = [walker(1), walker(4, look=1), walker(18, look=2)]
    pair = [walker(11, look=3), walker(11, y=0.3, x=-0.4, look=4)]
    others = [Pet(Route((6, -2), start=8, speed=3).to((-6, -2))), Prop(Route((2.5, 4), start=3).wait(30))]
    found = harvest(frames(Scene(lone + pair + others, seconds=25)), "scene")
    assert found.walks >= 3
    assert len(found.silhouettes) > 100
    assert min(max(likeness(one, person) for person in lone) for one in found.silhouettes) > 0.5
    assert kind_of_people(found.silhouettes) == "upright"


def test_black_bars_cut_people_off_as_the_edge_does():
    def bars(image, _):
        image[:, :70] = image[:, -70:] = 0
        return image

    person = walker(1)
    found = harvest(frames(Scene([person], seconds=8, effects=[bars])), "scene")
    assert found.rejected["cut by the edge"] >= 4
    assert min(likeness(one, person) for one in found.silhouettes) > 0.6


def test_a_view_from_above_is_recognised():
    model, _ = train(harvest(frames(doorway(people=4, ceiling=5)), "scene").silhouettes)
    assert (model.kind, model.anchor, model.people) == ("overhead", "centre", True)


def test_people_in_a_steep_view_are_upright():
    people = [Person(Route((x, 4), start=1 + 3 * n).to((x, -3)), look=n) for n, x in enumerate((-1.5, 1.2, 0))]
    found = harvest(frames(Scene(people, seconds=13, camera=Camera(height=6, tilt=60))), "scene")
    assert train(found.silhouettes)[0].kind == "upright"


def test_cars_are_learned_as_people_are():
    scene = replace(traffic(6, seconds=10, moving_camera=False), camera=Camera(height=30, tilt=50))
    found = harvest(frames(scene), "scene").silhouettes
    assert kind_of_people(found) is None
    model, fit = train(found, kind="vehicle", poses=2)
    assert overlaps(model, found, model.patch_width).max(axis=1).mean() > 0.65
    assert fit.verdict.startswith("Switch:")


@pytest.mark.parametrize("metres_a_second", [1, 10])
def test_a_moving_camera_is_refused(metres_a_second):
    scene = traffic(seconds=8)
    scene.camera = lambda seconds: Camera(height=70, tilt=90, aim=(seconds * metres_a_second, 0))
    with pytest.raises(InputError, match="drone: the camera moves"):
        harvest(frames(scene), "drone")


def test_a_dark_video_is_refused():
    with pytest.raises(InputError, match="too dark"):
        harvest(frames(Scene([], seconds=2, effects=[lambda image, _: image // 50])), "night")


def test_memory_does_not_grow_with_length(monkeypatch):
    monkeypatch.setattr(harvesting, "MOST_SILHOUETTES", 100)
    loop = list(frames(Scene([walker(0.5)], seconds=8)))

    def peak(rounds):
        tracemalloc.start()
        found = harvest(
            (replace(frame, seconds=n / 10) for n, frame in enumerate(loop * rounds)), "loop", may_be_people=False
        )
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert 50 <= len(found.silhouettes) <= 100
        return most

    assert peak(12) < 1.15 * peak(3)
