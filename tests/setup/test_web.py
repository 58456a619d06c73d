import json
import signal
import socket
import subprocess

import cv2
import numpy as np
import pytest

from edge_tracker.scenes import lobby
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import COMMAND, eventually
from tests.rigs.webcam import Webcam
from tests.setup.asking import ask, edit_of, status


def test_it_listens_on_loopback_and_answers_nothing_without_the_token(start_setup):
    setup = start_setup()
    root, token, _ = setup.address.rsplit("/", 2)
    assert root.startswith("http://127.0.0.1:")
    routes = [("GET", path) for path in ("", "main.js", "saved", "report", "tabs/1/picture/camera")]
    for prefix in ("", f"{token[:-1]}/", f"{token}0/", "%C3%A9/"):
        for method, path in [*routes, ("PUT", "tabs/1/saved"), ("PUT", "tabs/1/draft"), ("POST", "finish")]:
            answer = ask(f"{root}/{prefix}{path}", method, edit_of(setup))
            assert (answer.status, token.encode() in answer.body) == (403, False)
    assert not setup.config.exists()
    assert token not in setup.log.read_text()
    page = ask(setup.address)
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert (page.getheader("Referrer-Policy"), page.getheader("Cache-Control")) == ("no-referrer", "no-store")
    assert ask(f"{root}/{token}").getheader("Location") == f"{token}/"


def test_no_password_comes_back_and_a_new_login_works(start_setup):
    with Webcam([lobby().shot(0).image], login=("viewer", "right-s3cret")) as webcam:
        source = f"http://viewer:wrong-s3cret@{webcam.address}/video?key=s3cret"
        setup = start_setup(f'[camera]\nsource = "{source}"\n[mqtt]\nusername = "a"\npassword = "s3cret"\n')
        eventually(lambda: "refused" in status(setup)["problem"])
        answers = [ask(setup.address + path) for path in ("", "saved")]
        login = {"source": f"http://{webcam.address}/", "username": "viewer", "password": "right-s3cret"}
        for camera in ({"source": "rtsp:/viewer:s3cret@cam"}, {"password": "s3cret"}, {"password": ["s3cret"]}, login):
            answers.append(ask(setup.address + "tabs/1/saved", "PUT", edit_of(setup, camera=camera)))
        eventually(lambda: not status(setup)["problem"])
    assert [b"Saved" in answer.body for answer in answers[2:]] == [False, False, False, True]
    assert not any(b"s3cret" in text for text in [setup.log.read_bytes(), *(answer.body for answer in answers)])


def test_a_password_in_a_mistyped_address_is_never_shown(start_setup):
    setup = start_setup()
    for source in ("cam.invalid/cgi?user=a&pwd=s3cret", "rtsp//viewer:s3cret@cam.invalid"):
        edit = edit_of(setup, camera={"source": source})

        def explained(edit=edit):
            body = ask(setup.address + "tabs/1/draft", "PUT", edit).body
            assert b"s3cret" not in body
            return b"rtsp://" in body

        eventually(explained)


def test_bad_settings_are_named_and_leave_the_file_alone(start_setup):
    setup = start_setup("# mine\n")
    line = {"kind": "lines", "name": "door", "points": [[0, 0.5], [1, 0.5]]}
    for body, cause in [
        (edit_of(setup, markings={"m1": line | {"points": [[0, 0.5], [2, 0.5]]}}), "[2.0, 0.5] is outside"),
        (edit_of(setup, markings={"m1": line, "m2": line}), "door is used twice"),
        (edit_of(setup, markings={"m1": line | {"name": ""}}), "a name must have"),
        (edit_of(setup, markings={f"m{number}": line | {"name": str(number)} for number in range(17)}), "at most 16"),
        (edit_of(setup, shape="missing.npz"), "no such file"),
        (edit_of(setup, rotate=45), "camera.rotate"),
        (b"{", "Invalid JSON"),
        (b"", "missing"),
    ]:
        answer = json.loads(ask(setup.address + "tabs/1/saved", "PUT", body).body)
        [fault] = [answer["error"]] if "error" in answer else answer["faults"].values()
        assert cause in fault
    assert setup.config.read_text() == "# mine\n"


def test_a_broker_whose_acl_denies_this_name_is_not_called_good(start_setup, tmp_path):
    with Mosquitto(tmp_path / "broker", acl="topic edge-tracker/hall/#\ntopic homeassistant/#\n") as broker:
        setup = start_setup(f'[mqtt]\nhost = "127.0.0.1"\nport = {broker.guarded_port}\n')
        answers = [ask(setup.address + "broker", "POST", edit_of(setup, name=name)) for name in ("hall", "porch")]
    hall, porch = (json.loads(answer.body)["problem"] for answer in answers)
    assert (hall, "ACL" in porch) == (None, True)


def test_the_privacy_view_holds_nothing_of_the_room(start_setup):
    with Webcam([lobby().shot(0).image]) as webcam:
        setup = start_setup(f'[camera]\nsource = "http://{webcam.address}/"\n')
        eventually(lambda: not status(setup)["problem"])
        detail = {}
        for view in ("camera", "privacy", "foreground", "heights"):
            jpeg = eventually(lambda view=view: ask(f"{setup.address}tabs/1/picture/{view}").body)
            detail[view] = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).std()
    assert detail["privacy"] == 0
    assert min(detail["camera"], detail["heights"]) > 5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_ctrl_c_and_a_closed_terminal_end_it_cleanly(start_setup, number):
    setup = start_setup()
    setup.process.send_signal(number)
    assert setup.process.wait(30) == 0


def test_a_busy_port_a_missing_folder_and_a_bad_config_each_give_one_line(tmp_path):
    (tmp_path / "bad.toml").write_text("shap = 1")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for config, cause in [("new.toml", "cannot listen"), ("no/new.toml", "no such folder"), ("bad.toml", "shap")]:
            arguments = "setup", "--config", config, "--port", str(busy.getsockname()[1])
            result = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=60)
            [line] = result.stderr.splitlines()
            assert (result.returncode, cause in line) == (1, True), line
