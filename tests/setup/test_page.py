"""Drawing and counting on the page, in a real browser."""

import re
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from edge_tracker.config import load_config
from edge_tracker.config.names import slug
from edge_tracker.history.folders import own_folders
from edge_tracker.history.journal import Journal
from edge_tracker.history.simulation import simulate
from edge_tracker.tracking.layers.shapes import ShapeModel
from tests.rigs.processes import eventually, service
from tests.rigs.videos import DOOR, MIDDLE
from tests.setup.hands import drag, fill_in, log_in, name_box, near, pixel, press, saved


def test_from_no_config_to_a_crossing_on_the_page_and_at_the_broker(start_setup, visit, walk_video, broker, tmp_path):
    page = visit(setup := start_setup())
    expect(page.locator("#camera-name")).not_to_be_empty()
    fill_in(page, "camera", source=walk_video)
    press(page, "Connect")
    press(page, "Line")
    drag(page, (0.5, 0.995), (0.5, 0.2))
    name_box(page).fill("door")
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


def test_the_mouse_moves_reshapes_flips_and_deletes(start_setup, visit, still_camera):
    page = visit(setup := start_setup(f"# mine\n{still_camera}{DOOR}"))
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
    assert setup.config.read_text().strip() == f"# mine\n{still_camera}".strip()


def test_turning_takes_the_lines_along_and_privacy_stops_the_camera_picture(start_setup, visit, still_camera):
    page = visit(setup := start_setup(still_camera + DOOR))
    expect(page.locator("#picture")).to_be_visible()
    press(page, "Turn")
    eventually(lambda: page.locator("#picture").evaluate("image => image.naturalHeight > image.naturalWidth"))
    page.get_by_label("It sees").select_option("People from above")
    config = saved(page, setup)
    assert (config.camera.rotate, config.shape, config.lines["door"].points) == (90, "overhead", [(0, 0.5), (1, 0.5)])
    page.locator("#views").get_by_text("Privacy").click()
    expect(page.locator("#picture:visible")).to_have_attribute("data-view", "privacy")
    asked = []
    page.on("request", lambda sent: "/picture/" in sent.url and asked.append(sent.url.rsplit("/")[-1]))
    page.reload()
    expect(page.locator("#picture:visible")).to_have_attribute("data-view", "privacy")
    assert set(asked) == {"privacy"}


def test_names_stay_text_and_mistakes_and_a_lost_server_are_shown(start_setup, visit, camera):
    page, name = visit(setup := start_setup(camera + MIDDLE)), "<img src=x> \"K\u00fcche\" & '{{1}}'"
    name_box(page).fill(" ")
    press(page, "Save")
    expect(page.locator("#message.error")).to_contain_text("a name must have")
    expect(page.locator("#markings .faulty")).to_contain_text("not used")
    name_box(page).fill(name)
    assert list(saved(page, setup).zones) == [name]
    expect(page.locator("#sketch")).to_contain_text(name)
    expect(page.locator("#events")).to_contain_text(f"entered {name}")
    assert page.locator("img").count() == 2

    page.route("**/draft", lambda route: route.fulfill(status=403))
    expect(page.locator("#problem")).to_contain_text("new address")
    page.unroute("**/draft")
    setup.process.kill()
    expect(page.locator("#problem")).to_contain_text("lost touch")
    expect(page.locator("#count-caption")).to_have_text("count unknown")


def test_a_count_stays_with_its_line_and_swaps_with_it_even_over_a_network_drop(start_setup, visit, camera):
    page = visit(start_setup(camera + DOOR))
    tally = page.locator("#markings output").last
    expect(tally).to_have_text(re.compile("[1-9] in · 0 out"))
    page.route("**/draft", lambda route: route.abort())
    expect(page.locator("#problem")).to_contain_text("lost touch")
    press(page, "Swap in and out")
    name_box(page).fill("front")
    page.unroute("**/draft")
    expect(tally).to_have_text(re.compile("0 in · [1-9] out"))
    expect(page.locator("#events")).not_to_contain_text("going in")

    press(page, "Delete")
    press(page, "Line")
    drag(page, (0.1, 0.05), (0.3, 0.05))  # where nobody walks
    name_box(page).fill("front")
    expect(tally).to_have_text("0 in · 0 out")


def test_a_double_click_deletes_one_and_undo_brings_it_back(start_setup, visit, still_camera):
    page = visit(setup := start_setup(still_camera + DOOR + MIDDLE))
    page.get_by_role("button", name="Delete").first.dblclick()
    expect(page.locator("#markings output")).to_have_text(["deleted", "0"])
    press(page, "Undo")
    expect(page.locator("#save")).to_have_text("Saved")
    page.get_by_role("button", name="Delete").first.dblclick()
    config = saved(page, setup)
    assert (list(config.lines), list(config.zones)) == ([], ["middle"])


@pytest.mark.long
def test_a_mistyped_model_is_marked_and_a_trained_one_can_be_chosen(start_setup, visit, still_camera, tmp_path):
    (tmp_path / "hall.npz").write_bytes(ShapeModel.load("overhead").to_bytes())
    page = visit(setup := start_setup(f'shape = "hal.npz"\n{still_camera}'))
    expect(page.locator("[data-part=shape].faulty")).to_contain_text("no such file")
    expect(page.locator("#picture")).to_be_visible()
    page.get_by_label("It sees").select_option("hall.npz")
    saved(page, setup)
    assert setup.config.read_text() == f'shape = "hall.npz"\n{still_camera}'


@pytest.mark.long
def test_the_link_leads_to_this_devices_report_once_there_is_one(start_setup, visit):
    page = visit(setup := start_setup(f'name = "reporter"\n{DOOR}'))
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Report").click()
    expect(opened.value.locator("body")).to_contain_text("There is no report yet")
    (state := own_folders() / slug("reporter")).mkdir(parents=True)
    with Journal(state) as journal:
        simulate(journal, load_config(setup.config).layout, time.time() - 86_400, time.time(), 50)
    opened.value.reload()
    expect(opened.value.locator("main")).to_contain_text("door")
    expect(opened.value.locator("body")).not_to_have_css("margin-top", "8px")  # its own style is let through
