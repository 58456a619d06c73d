"""The page saves what it shows, in a real browser."""

import socket

import numpy as np
import pytest
from playwright.sync_api import expect

from edge_tracker.config import load_config
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import eventually
from tests.rigs.videos import DOOR, MIDDLE
from tests.setup.hands import drag, fill_in, log_in, name_box, near, pixel, press, saved


def is_upright(page):
    return page.locator("#picture").evaluate("image => image.naturalHeight > image.naturalWidth")


def test_an_editors_changes_are_shown_and_kept_and_a_clash_waits_for_a_choice(start_setup, visit, still_camera):
    page = visit(setup := start_setup(still_camera + DOOR + MIDDLE))
    page.get_by_label("Device name").fill("hall")
    setup.config.write_text(still_camera + DOOR.replace("door", "front"))
    config = saved(page, setup)
    assert (config.name, list(config.lines), list(config.zones)) == ("hall", ["front"], [])
    expect(name_box(page)).to_have_value("front")

    for mine, theirs, choice, kept in [("a", "b", "Take theirs", "b"), ("c", "d", "Keep mine", "c")]:
        name_box(page).fill(mine)
        setup.config.write_text(text := still_camera + DOOR.replace("door", theirs))
        press(page, "Save")
        expect(page.locator("#clash")).to_contain_text(f"the line “{mine}” (“{theirs}” there)")
        assert setup.config.read_text() == text
        press(page, choice)
        expect(name_box(page)).to_have_value(kept)
    assert list(saved(page, setup).lines) == ["c"]


@pytest.mark.long
def test_each_tab_shows_its_own_trial_and_a_drawing_turns_with_the_others_save(start_setup, visit, still_camera):
    first = visit(setup := start_setup(still_camera))
    press(first, "Line")
    drag(first, (0.2, 0.7), (0.8, 0.7))
    second = visit(setup)
    press(second, "Turn")
    eventually(lambda: is_upright(second))
    with first.expect_response(lambda answer: "/picture/" in answer.url and answer.status == 200):
        expect(first.locator("#markings output")).to_have_text("0 in · 0 out")
    assert not is_upright(first)

    saved(second, setup)
    expect(first.locator("#message")).to_contain_text("your drawing has turned")
    eventually(lambda: is_upright(first))
    config = saved(first, setup)
    assert (config.camera.rotate, np.array(config.lines["line 1"].points)) == (90, near([(0.3, 0.2), (0.3, 0.8)]))
    expect(name_box(second)).to_have_value("line 1")


def test_save_tells_the_truth(start_setup, visit, walk_video):
    page = visit(setup := start_setup("# mine\n"))
    page.get_by_label("Device name").fill("hall")
    saved(page, setup)
    expect(page.locator("#message")).to_contain_text("without a camera")
    fill_in(page, "camera", source=walk_video)
    fill_in(page, "broker", host="127.0.0.1", port=1, username="ann", password="typed")
    config = saved(page, setup)
    assert (config.camera.source, config.mqtt.port, config.mqtt.secret) == (str(walk_video), 1, "typed")

    press(page, "Zone")
    for corner in [(0.1, 0.1), (0.6, 0.1)]:
        page.mouse.click(*pixel(page, corner))
    press(page, "Save")
    expect(page.locator("#message.error")).to_contain_text("the zone is not finished")
    page.mouse.click(*pixel(page, (0.3, 0.5)))
    assert np.array(saved(page, setup).zones["zone 1"].points) == near([(0.1, 0.1), (0.6, 0.1), (0.3, 0.5)])

    text = setup.config.read_text()
    setup.config.unlink()
    expect(page.locator("#message")).to_contain_text("has been deleted")
    saved(page, setup)
    assert setup.config.read_text() == text


def test_the_room_keeps_a_door_that_is_drawn_again_and_takes_the_lines_that_are_ticked(
    start_setup, visit, still_camera
):
    page = visit(setup := start_setup(f'{still_camera}{DOOR}[room]\nlines = ["door"]\n'))
    press(page, "Delete")
    for height in (0.3, 0.7):
        press(page, "Line")
        drag(page, (0.2, height), (0.8, height))
    assert saved(page, setup).room.lines == ["line 1"]
    page.get_by_role("checkbox", name="line 2").check()
    assert saved(page, setup).room.lines == ["line 1", "line 2"]


@pytest.mark.long
def test_each_tls_login_gets_its_own_verdict_and_no_password_comes_back(start_setup, visit, still_camera, tmp_path):
    page = visit(setup := start_setup(still_camera))
    verdict = page.locator("#broker-verdict")
    expect(page.locator("#broker-name")).to_have_text("No broker yet")
    with Mosquitto(tmp_path / "broker", login=("ann", "s3cret"), tls=True) as broker:
        fill_in(page, "broker")
        page.get_by_label("TLS").select_option("On")
        log_in(page, broker.guarded_port, "ann", "guess")
        expect(verdict).to_contain_text("certificate is not trusted")
        fill_in(page, "broker", ca_file="broker/certificate.pem")
        press(page, "Log in")
        expect(verdict).to_contain_text("refused the login")
        fill_in(page, "broker", password="s3cret")
        assert saved(page, setup).mqtt.secret == "s3cret"
        expect(page.get_by_label("Password").last).to_have_value("")
        page.reload()
        expect(verdict).to_contain_text("accepts")
        assert "s3cret" not in page.request.get(setup.address + "saved").text()
        expect(page.locator("#broker-name")).to_have_text(f"127.0.0.1:{broker.guarded_port} with TLS")
        for name, value in {"port": str(broker.guarded_port), "tls": "true", "username": "ann", "password": ""}.items():
            expect(page.locator(f"#broker [name={name}]")).to_have_value(value)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        log_in(page, silent.getsockname()[1])
        expect(verdict).to_have_text("Logging in…")
    expect(verdict.locator(".warning")).to_be_visible()
    assert load_config(setup.config).mqtt.port == broker.guarded_port


def test_the_rooms_capacity_its_other_doors_and_a_bend_are_saved(start_setup, visit, still_camera, broker):
    line = "[lines.door]\npoints = [[0.2, 0.5], [0.8, 0.5]]\n"
    page = visit(setup := start_setup(f'{still_camera}{line}{broker.section}[room]\nothers = ["a/b"]\n'))
    expect(others := page.get_by_label("Other doors")).to_have_value("a/b")
    others.fill("back")
    expect(page.locator("[data-part=others] .fault")).to_contain_text("'back' must be a device's name")
    others.fill(" back/door \n\nside/left, right\n")
    page.get_by_label("Capacity").fill("40")
    page.mouse.click(*pixel(page, (0.35, 0.5)))
    drag(page, (0.5, 0.5), (0.5, 0.8))
    config = saved(page, setup)
    assert (config.room.others, config.room.capacity) == (["back/door", "side/left, right"], 40)
    assert config.lines["door"].points == near([(0.2, 0.5), (0.5, 0.8), (0.8, 0.5)])
    others.fill("")
    page.get_by_label("Capacity").fill("")
    saved(page, setup)
    assert "others" not in setup.config.read_text() and "capacity" not in setup.config.read_text()
