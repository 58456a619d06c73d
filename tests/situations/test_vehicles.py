"""The cases of Tao, Sawhney and Kumar, from a camera that pans and turns."""

import itertools
import math

import numpy as np
import pytest

from edge_tracker.scenes import Camera, Person, Prop, Route, Scene, Streets, Vehicle, traffic
from edge_tracker.scenes.library import drone
from edge_tracker.tracking.layers.shadows import Shadows
from tests.situations.stage import across, assert_each_followed, play, still


def from_the_air(actors, seconds, camera=drone):
    return play(Scene(actors, seconds, camera, Streets()), shape="vehicle", moving_camera=True)


def from_the_west(lane, start=1.0, speed=9.0):
    return Route((-52, lane), start=start, speed=speed)


def stop_and_go(lane, start, stays):
    """The route, and when it comes to rest."""
    route = from_the_west(lane, start).to((-18, lane)).to((-13, lane), speed=5).to((-11, lane), speed=2)
    stops = route.end
    return route.wait(stays).to((-9, lane), speed=2).to((-4, lane), speed=5).to((60, lane)), stops


def degrees_apart(first, second):
    return abs(math.remainder(first - second, 360))


def test_a_turning_vehicle_keeps_its_id_and_its_heading_follows():
    bend = [(-8 + 10 * math.sin(angle), 8 - 10 * math.cos(angle)) for angle in np.linspace(0, math.pi / 2, 12)]
    run = from_the_air([Vehicle(from_the_west(-2).to(bend[0]).to(*bend[1:], speed=5).to((2, 45)))], 13)
    assert_each_followed(run)
    assert degrees_apart(run.track_of(0, 5).heading, 90 + drone(5).turn) < 15
    assert degrees_apart(run.track_of(0, 11).heading, drone(11).turn) < 15


def test_a_vehicle_that_stops_and_drives_on_keeps_its_id():
    route, stops = stop_and_go(-2, start=1, stays=6)
    run = from_the_air([Vehicle(route, look=1)], stops + 12)
    assert_each_followed(run)
    assert [run.track_of(0, stops + after).state for after in (-3, 4, 10)] == ["moving", "stationary", "moving"]


@pytest.mark.parametrize("looks", [(0, 1), (5, 5)], ids=["unlike", "alike"])
@pytest.mark.parametrize("oncoming", [True, False], ids=["oncoming", "overtaking"])
def test_two_vehicles_that_pass_closely_keep_their_ids(oncoming, looks):
    slow = from_the_west(-1.2, speed=7).to((60, -1.2))
    fast = Route((50, 1.2), start=1, speed=8).to((-60, 1.2)) if oncoming else from_the_west(1.2, 3, 10).to((60, 1.2))
    assert_each_followed(from_the_air([Vehicle(slow, looks[0]), Vehicle(fast, looks[1])], 13))


def test_a_second_vehicle_that_stops_beside_the_first_keeps_its_own_id():
    (first, _), (second, stops) = stop_and_go(-1.8, start=1, stays=7), stop_and_go(-4.3, start=4, stays=6)
    run = from_the_air([Vehicle(first, look=0), Vehicle(second, look=3)], stops + 11)
    assert_each_followed(run)
    assert run.head_counts(stops, stops + 6) == {2}


def test_a_vehicle_in_a_corner_of_the_picture_keeps_its_id():
    shares = {1: (0.72, 1.06), 4: (0.9, 0.9), 7: (0.94, 0.9), 10: (0.94, 0.78), 12: (1.06, 0.7)}
    places = [(seconds, drone(seconds).ground(*share)) for seconds, share in shares.items()]
    route = Route(places[0][1], start=1)
    for (leaves, here), (arrives, there) in itertools.pairwise(places):
        route.to(there, speed=math.dist(here, there) / (arrives - leaves))
    assert_each_followed(from_the_air([Vehicle(route, look=5)], 12))


def test_a_vehicle_that_passes_under_a_bridge_keeps_its_id():
    bridge = still(Prop, (-15, 0), size=(9, 22, 0.2), raised=3, colour=(150, 150, 150))
    run = from_the_air([Vehicle(from_the_west(-2, speed=7).to((60, -2))), bridge], 12)
    assert len(run.ids) == 1
    assert run.followed(0, 8.5) == 1


def test_a_hard_shadow_is_no_part_of_a_box():
    shadows, road = Shadows(), np.full((40, 60), 120, np.float32)
    luma, foreground = road.astype(np.uint8), np.zeros((40, 60), np.uint8)
    foreground[10:30, 10:50], luma[10:24, 10:50], luma[24:30, 10:50] = 255, 200, 30
    for light in luma, np.minimum(luma, 30):  # a black car must not unteach it
        for _ in range(5):
            shadows.note((10, 10, 50, 30), light, road, foreground)
        assert shadows.without((10, 10, 50, 30)) == pytest.approx((10, 10, 50, 24), abs=0.5)


def test_empty_streets_give_no_track():
    run = from_the_air([], 12)
    assert run.ids == set()
    assert run.views(2) == {"ok"}


def test_when_registration_fails_the_count_is_unknown_and_no_track_is_invented():
    def tumbling(seconds):
        return drone(seconds if not 4 <= seconds < 7 else 1000 * seconds)

    run = from_the_air([], 12, tumbling)
    assert "ok" not in run.views(5, 6.9)
    assert run.views(10) == {"ok"}
    assert run.ids == set()


@pytest.mark.parametrize("moving_camera", [False, True], ids=["fixed", "moving"])
def test_every_vehicle_in_traffic_has_one_track(moving_camera):
    scene = traffic(8, seconds=16, moving_camera=moving_camera)
    assert_each_followed(play(scene, shape="vehicle", moving_camera=moving_camera))


def test_people_are_followed_from_a_panning_camera():
    def panning(seconds):
        return Camera(height=7, tilt=50, aim=(0.25 * seconds - 1, 0))

    walker = Person(across(-0.5, start=2, leftwards=True, camera=panning(3)))
    assert_each_followed(play(Scene([walker], 11, panning), moving_camera=True))
