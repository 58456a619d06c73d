"""With a stand-in for systemctl that notes what it is asked."""

import pytest

from edge_tracker.config import validate_config
from edge_tracker.errors import InputError
from edge_tracker.setup import session
from edge_tracker.setup.config_file import ConfigFile
from edge_tracker.setup.handover import Handover


@pytest.fixture
def installed(tmp_path, monkeypatch):
    script = tmp_path / "systemctl"
    script.write_text(
        f'#!/bin/sh\necho "$2" >> {tmp_path}/asked\necho "$3" > {tmp_path}/unit\ntest "$2" != "$REFUSED"\n'
    )
    script.chmod(0o755)
    (tmp_path / "asked").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("edge_tracker.installed.CONFIG_FOLDER", tmp_path)
    return tmp_path / "config.toml"


def asked(path):
    return path.with_name("asked").read_text().split()


def with_camera(source):
    return validate_config({"camera": {"source": source}})


def test_the_service_pauses_for_a_pi_camera_and_starts_again_even_after_an_error(installed):
    with pytest.raises(KeyboardInterrupt), Handover(installed, with_camera("picamera")) as service:
        assert "starts again" in service.announce_save()
        assert asked(installed) == ["is-active", "stop"]
        raise KeyboardInterrupt
    assert asked(installed)[2:] == ["start"]


def test_it_keeps_counting_a_network_camera_and_reloads_on_save(installed):
    with Handover(installed, with_camera("rtsp://cam.invalid/")) as service:
        assert "has reloaded" in service.announce_save()
    assert asked(installed) == ["is-active", "reload"]


def test_a_stopped_service_stays_stopped_and_another_config_leaves_it_alone(installed, monkeypatch):
    with Handover(installed.with_name("other.toml"), with_camera("picamera")) as service:
        service.announce_save()
    monkeypatch.setenv("REFUSED", "is-active")
    with Handover(installed, with_camera("picamera")) as service:
        service.announce_save()
    assert asked(installed) == ["is-active"]


@pytest.mark.parametrize(("folder", "unit"), [("", "edge-tracker.service"), ("back", "edge-tracker@back.service")])
def test_only_the_chosen_cameras_service_is_paused(installed, folder, unit):
    with Handover(installed.parent / folder / "config.toml", with_camera("picamera")):
        assert installed.with_name("unit").read_text().strip() == unit


def test_a_refusal_is_reported(installed, monkeypatch):
    monkeypatch.setenv("REFUSED", "stop")
    with pytest.raises(InputError, match="could not be paused"), Handover(installed, with_camera("picamera")):
        pass


def test_a_forgotten_page_gives_the_camera_back(installed):
    config = with_camera("picamera")
    with Handover(installed, config) as service:
        forgotten = session.Session(ConfigFile(installed), service)
        forgotten.visited_at -= session.FORGOTTEN_SECONDS
        forgotten.wait()
    assert asked(installed)[-1] == "start"
