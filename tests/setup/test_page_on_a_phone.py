"""The page under a finger, in a real browser."""

import itertools

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.rigs.processes import eventually
from tests.rigs.videos import DOOR
from tests.setup.hands import fill_in, name_box, near, phone, pixel, press, saved, swipe

HALL = "[zones.hall]\npoints = [[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]]\n"
MAT = "[zones.mat]\npoints = [[0.6, 0.6], [0.75, 0.6], [0.75, 0.8], [0.6, 0.8]]\n"
LAMP = "[ignore.lamp]\npoints = [[0.2, 0.2], [0.25, 0.2], [0.25, 0.26], [0.2, 0.26]]\n"
LONG = f"[lines.{'the_long_way_round_' * 3}]\npoints = [[0.56, 0.1], [0.56, 0.9]]\n"


def boxes(page, selector):
    script = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
    return page.eval_on_selector_all(selector, script)


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def test_a_finger_draws_and_drags_on_a_phone(start_setup, visit, still_camera):
    page = visit(setup := start_setup(still_camera), phone())
    press(page, "Ignore")
    for corner in [(0.1, 0.1), (0.6, 0.1), (0.3, 0.4), (0.1, 0.1)]:
        page.touchscreen.tap(*pixel(page, corner))
    swipe(page, (0.6, 0.1), (0.8, 0.3))
    press(page, "Line")
    swipe(page, (0.1, 0.7), (0.9, 0.7))
    config = saved(page, setup)
    assert np.array(config.ignore["mask 1"].points) == near([(0.1, 0.1), (0.8, 0.3), (0.3, 0.4)])
    assert np.array(config.lines["line 1"].points) == near([(0.1, 0.7), (0.9, 0.7)])


def test_a_tap_on_a_row_acts_at_once_and_moves_nothing(start_setup, visit, still_camera):
    page = visit(setup := start_setup(still_camera + DOOR + HALL + MAT), phone())
    expect(page.locator("#picture")).to_be_visible()
    rows, (flip, delete) = (
        boxes(page, "#markings li"),
        boxes(page, "#markings .lines .flip, #markings .zones .delete")[:2],
    )
    for button in (flip, delete, delete):
        page.touchscreen.tap(button["x"] + 20, button["y"] + 20)
        assert boxes(page, "#markings li") == rows
    config = saved(page, setup)
    assert (config.lines["door"].points, list(config.zones)) == ([(0.5, 0), (0.5, 1)], ["mat"])


@pytest.mark.long
def test_small_figures_can_be_picked_and_moved_and_a_scroll_moves_none(start_setup, visit, still_camera):
    page = visit(setup := start_setup(still_camera + MAT + HALL + LAMP), phone())
    page.touchscreen.tap(*pixel(page, (0.4, 0.4)))
    for start, end in [((0.67, 0.7), (0.47, 0.7)), ((0.225, 0.23), (0.225, 0.43))]:
        page.touchscreen.tap(*pixel(page, start))
        swipe(page, start, end)
    config = saved(page, setup)
    assert np.array(config.zones["mat"].points) == near([(0.4, 0.6), (0.55, 0.6), (0.55, 0.8), (0.4, 0.8)])
    assert np.array(config.ignore["lamp"].points) == near([(0.2, 0.4), (0.25, 0.4), (0.25, 0.46), (0.2, 0.46)])
    assert config.zones["hall"].points[0] == (0.05, 0.05)

    swipe(page, (0.8, 0.8), (0.8, 0.3))
    eventually(lambda: page.evaluate("scrollY") > 0)
    expect(page.locator("#save")).to_have_text("Saved")


def test_everything_fits_and_can_be_reached_at_any_size(start_setup, visit, still_camera):
    page = visit(start_setup(still_camera + DOOR + LONG + HALL + MAT), phone())
    expect(page.locator("#picture")).to_be_visible()
    for width, height in [(320, 640), (390, 800), (932, 370)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("""() => {
            document.querySelector("#frame").scrollIntoView({ block: "end" });
            return new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
        }""")
        [header, picture], marks = boxes(page, "header, #frame"), boxes(page, "#sketch rect, #sketch .arrow")
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert header["bottom"] - 1 <= picture["top"] < picture["bottom"] <= height + 1
        assert len(marks) == 8
        assert not any(overlap(*pair) for pair in itertools.combinations(marks, 2))
        assert all(picture["left"] - 1 <= mark["left"] < mark["right"] <= picture["right"] + 1 for mark in marks)
        assert boxes(page, "#shape")[0]["width"] >= 195  # for "People from the side"


@pytest.mark.long
def test_a_mistake_is_shown_where_it_is_made_and_what_was_typed_stays(start_setup, visit, still_camera):
    page = visit(start_setup(still_camera + DOOR), phone())
    fill_in(page, "camera", source="nowhere.mp4", username="ann")
    press(page, "Connect")
    expect(page.locator("#camera-verdict")).to_contain_text("rtsp://")
    expect(page.get_by_label("Address")).to_have_value("nowhere.mp4")
    expect(page.locator("#camera-verdict")).to_be_in_viewport()

    name_box(page).fill("")
    page.locator("#events").scroll_into_view_if_needed()
    press(page, "Save")
    expect(page.locator("#message.error")).to_contain_text("Not saved")
    expect(page.locator("#markings .faulty")).to_be_in_viewport(ratio=1)
    assert not overlap(*boxes(page, "#toast, #markings .faulty"))
    press(page, "Dismiss")
    expect(page.locator("#toast")).to_be_hidden()
