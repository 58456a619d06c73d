import math

import cv2
import numpy as np
import pytest

from edge_tracker.scenes import Camera, Person, Prop, Route, Scene, crowd, doorway, lobby, silhouette, traffic


def standing(place=(0, 0), **options):
    return Person(Route(place).wait(10), **options)


def test_a_moment_always_gives_the_same_picture_and_noise_changes_with_time():
    assert np.array_equal(lobby().shot(6).image, lobby().shot(6).image)
    change = lobby().shot(0).image.astype(float) - lobby().shot(0.1).image
    assert change.std() == pytest.approx(2 * math.sqrt(2), rel=0.1)


@pytest.mark.parametrize("size", [(384, 288), (631, 355)])
def test_the_truth_box_fits_the_drawn_body(size):
    walker = Person(Route((-2, -1)).to((2, 0)))
    drawn = cv2.boundingRect((silhouette(walker, Camera(), 1, size) > 200).astype(np.uint8))
    assert Scene([walker], 3).shot(1, size).boxes[0] == pytest.approx(drawn, abs=2.5)


def test_a_body_stands_on_the_ground_at_its_own_height():
    camera = Camera(height=1, tilt=3, field=20)
    box = Scene([standing(height=1.6)], 1, camera).shot(0, (400, 300)).boxes[0]
    assert box.top == pytest.approx(300 * camera.share(0, 0, 1.6)[1], abs=2)
    assert box.top + box.height == pytest.approx(150, abs=1)


def test_sitting_and_lying_lower_the_body():
    scene = Scene([standing(postures=[(1, "sit"), (4, "lie")])], 10)
    stands, sits, lies = (scene.shot(seconds).boxes[0] for seconds in (0, 3, 6))
    assert 0.7 < sits.height / stands.height < 0.85
    assert lies.width > 3 * lies.height


def test_a_nearer_prop_hides_a_person():
    wall = Prop(Route((0, -1)).wait(10), size=(2, 0.2, 2.6))
    assert np.array_equal(Scene([wall, standing()], 1).shot(0).image, Scene([wall], 1).shot(0).image)


def test_ground_undoes_share():
    camera = Camera(tilt=50, aim=(3, -2), turn=30)
    assert camera.ground(0.5, 0.5) == pytest.approx((3, -2))
    assert camera.ground(*camera.share(4, 1)) == pytest.approx((4, 1))


def test_a_route_keeps_its_heading_through_a_wait_and_turns_the_short_way():
    route = Route((0, 0), start=1, speed=1).to((-2, 0)).wait(4).to((-2, -2))
    assert (route.end, route.place(2), route.pace(5)) == (9, (-1, 0), (2, 0))
    assert [route.heading(5), route.heading(8)] == pytest.approx([math.pi, 1.5 * math.pi])


@pytest.mark.parametrize("scene", [lobby(), doorway(), doorway(ceiling=2.6), crowd(5), traffic()])
def test_nobody_appears_or_vanishes_in_view(scene):
    for index, actor in enumerate(scene.actors):
        for moment in (actor.route.start, actor.route.end):
            assert moment > scene.seconds - 0.1 or index not in scene.shot(moment).boxes
