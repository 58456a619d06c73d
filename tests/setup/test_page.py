"""The page in a real browser."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from edge_tracker.config import load_config
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import eventually, service
from tests.rigs.videos import DOOR, MIDDLE

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "chromium is not installed; `make test` installs it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Any script error, or any request to another address, fails the test."""
    faults = []

    def open_page(setup, device=DESKTOP):
        page = browser.new_page(**device)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((setup.address, "blob:")) or faults.append(sent.url))
        page.goto(setup.address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def camera(walk_video):
    return f'[camera]\nsource = "{walk_video}"\n'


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


def log_in(page, port, username="", password=""):
    page.locator("#mqtt").evaluate("details => details.open = true")
    for label, text in {"Broker": "127.0.0.1", "Port": port, "User name": username, "Password": password}.items():
        page.locator("#broker").get_by_label(label).fill(str(text))
    press(page, "Log in")


def near(points):
    return pytest.approx(np.array(points), abs=0.01)


def test_from_no_config_to_a_crossing_on_the_page_and_at_the_broker(start_setup, visit, walk_video, broker, tmp_path):
    page = visit(setup := start_setup())
    expect(page.locator("#camera-name")).not_to_be_empty()
    page.locator("#source").evaluate("details => details.open = true")
    page.get_by_label("Address").fill(str(walk_video))
    press(page, "Connect")
    press(page, "Line")
    drag(page, (0.5, 0.995), (0.5, 0.2))
    page.get_by_label("Name", exact=True).fill("door")
    page.get_by_label("Device name").fill("hall")
    log_in(page, broker.port)
    expect(page.locator("#broker-verdict")).to_contain_text("accepts")
    config = saved(page, setup)
    assert np.array(config.lines["door"].points) == near([(0.5, 1), (0.5, 0.2)])
    expect(page.locator("#markings output")).to_have_text(re.compile("[1-9] in · 0 out"))
    expect(page.locator("#events")).to_contain_text("crossed door, going in")
    press(page, "Finish")
    expect(page.locator("#message")).to_contain_text("Finished")
    assert setup.process.wait(30) == 0

    listener = broker.listen()
    with service(tmp_path, setup.config.read_text()):
        [crossing] = eventually(listener.crossings)
    assert (crossing["line"], crossing["direction"]) == ("door", "in")


def test_a_refused_login_is_shown_and_the_right_one_is_saved_but_never_sent_back(start_setup, visit, camera, tmp_path):
    page = visit(setup := start_setup(camera))
    expect(page.locator("#broker-name")).to_have_text("No broker yet")
    with Mosquitto(tmp_path / "broker", login=("ann", "s3cret")) as broker:
        log_in(page, broker.guarded_port, "ann", "guess")
        expect(page.locator("#broker-verdict")).to_contain_text("refused the login")
        log_in(page, broker.guarded_port, "ann", "s3cret")
        expect(page.locator("#broker-verdict")).to_contain_text("accepts")
        assert saved(page, setup).mqtt.secret == "s3cret"
        answers = []
        page.on("response", lambda answer: answer.url.endswith(("saved", "broker")) and answers.append(answer))
        page.reload()
        expect(page.locator("#broker-verdict")).to_contain_text("accepts")
    assert [answer for answer in answers if "s3cret" not in answer.text()] == answers != []


def test_the_mouse_moves_reshapes_flips_and_deletes(start_setup, visit, camera):
    page = visit(setup := start_setup(f"# mine\n{camera}{DOOR}"))
    press(page, "Zone")
    drag(page, (0.1, 0.1), (0.3, 0.4))
    drag(page, (0.15, 0.2), (0.15, 0.4))  # the whole
    drag(page, (0.3, 0.6), (0.4, 0.8))  # a corner
    drag(page, (0.2, 0.3), (0.2, 0.1))  # a new corner
    page.mouse.dblclick(*pixel(page, (0.1, 0.6)))
    page.keyboard.press("ArrowRight")
    press(page, "Swap in and out")
    config = saved(page, setup)
    assert np.array(config.zones["zone 1"].points) == near([(0.105, 0.3), (0.205, 0.1), (0.305, 0.3), (0.405, 0.8)])
    assert config.lines["door"].points == [(0.5, 0), (0.5, 1)]

    press(page, "Delete")
    page.mouse.click(*pixel(page, (0.25, 0.4)))
    page.keyboard.press("Delete")
    saved(page, setup)
    assert setup.config.read_text().strip() == f"# mine\n{camera}".strip()


def test_a_finger_draws_and_drags_on_a_phone(start_setup, visit, camera):
    page = visit(setup := start_setup(camera), PHONE)
    press(page, "Ignore")
    for corner in [(0.1, 0.1), (0.6, 0.1), (0.3, 0.4), (0.1, 0.1)]:
        page.touchscreen.tap(*pixel(page, corner))
    swipe(page, (0.6, 0.1), (0.8, 0.3))
    press(page, "Line")
    swipe(page, (0.1, 0.7), (0.9, 0.7))
    config = saved(page, setup)
    assert np.array(config.ignore["mask 1"].points) == near([(0.1, 0.1), (0.8, 0.3), (0.3, 0.4)])
    assert np.array(config.lines["line 1"].points) == near([(0.1, 0.7), (0.9, 0.7)])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_turning_takes_the_lines_along_and_privacy_stops_the_camera_picture(start_setup, visit, camera):
    page = visit(setup := start_setup(camera + DOOR))
    expect(page.locator("#picture")).to_be_visible()
    press(page, "Turn")
    eventually(lambda: page.locator("#picture").evaluate("image => image.naturalHeight > image.naturalWidth"))
    page.get_by_label("It sees").select_option("People from above")
    config = saved(page, setup)
    assert (config.camera.rotate, config.shape, config.lines["door"].points) == (90, "overhead", [(0, 0.5), (1, 0.5)])
    page.get_by_text("Privacy").click()
    expect(page.locator("#picture:visible")).to_have_attribute("data-view", "privacy")


def test_names_stay_text_and_mistakes_and_a_lost_server_are_shown(start_setup, visit, camera):
    page, name = visit(setup := start_setup(camera + MIDDLE)), "<img src=x> \"K\u00fcche\" & '{{1}}'"
    page.get_by_label("Name", exact=True).fill(" ")
    press(page, "Save")
    expect(page.locator("#message.error")).to_contain_text("a name must have")
    page.get_by_label("Name", exact=True).fill(name)
    assert list(saved(page, setup).zones) == [name]
    expect(page.locator("#sketch")).to_contain_text(name)
    expect(page.locator("#events")).to_contain_text(f"entered {name}")
    assert page.locator("img").count() == 2

    setup.process.kill()
    expect(page.locator("#problem")).to_contain_text("lost touch")
    expect(page.locator("#count-caption")).to_have_text("count unknown")
