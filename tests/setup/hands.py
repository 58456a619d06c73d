"""What a user does to the page."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from edge_tracker.config import load_config

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
expect.set_options(timeout=30_000)


def phone(width=360, height=740):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


def pixel(page, point):
    expect(page.locator("#picture")).to_be_visible()
    box = page.locator("#sketch").bounding_box()
    return box["x"] + point[0] * box["width"], box["y"] + point[1] * box["height"]


def drag(page, start, end):
    page.mouse.move(*pixel(page, start))
    page.mouse.down()
    page.mouse.move(*pixel(page, end), steps=3)
    page.mouse.up()


def swipe(page, start, end):
    """The finger rests on the way for long enough that the page redraws under it."""
    screen = page.context.new_cdp_session(page)
    for kind, point in [("Start", start), ("Move", np.mean([start, end], axis=0)), ("Move", end), ("End", None)]:
        fingers = [] if point is None else [dict(zip("xy", pixel(page, point), strict=True))]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        page.wait_for_timeout(120)


def press(page, name):
    page.get_by_role("button", name=re.compile(f"{name}$")).first.click()


def saved(page, setup):
    press(page, "Save")
    expect(page.locator("#save")).to_have_text("Saved")
    return load_config(setup.config)


def fill_in(page, form, **typed):
    page.locator(f"details:has(#{form})").evaluate("details => details.open = true")
    for name, text in typed.items():
        page.locator(f"#{form} [name={name}]").fill(str(text))


def name_box(page, index=0):
    return page.get_by_label("Name", exact=True).nth(index)


def log_in(page, port, username="", password=""):
    fill_in(page, "broker", host="127.0.0.1", port=port, username=username, password=password)
    press(page, "Log in")


def near(points):
    return pytest.approx(np.array(points), abs=0.01)
