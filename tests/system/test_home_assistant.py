import json
import subprocess
from contextlib import contextmanager

import pytest

from tests.rigs.places import RIGS, examples
from tests.rigs.processes import ROOT, eventually
from tests.rigs.puppet import daemon
from tests.rigs.videos import DOOR, MIDDLE

pytestmark = pytest.mark.rig

HALL = 'name = "hall"\n' + DOOR


class Home:
    def __init__(self, process):
        self._process = process

    def states(self, *call):
        print(json.dumps(call), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def until(self, wanted):
        eventually(lambda: wanted.items() <= self.states().items())


@contextmanager
def home_assistant(folder, broker):
    (folder := folder / "home").mkdir(exist_ok=True)
    (folder / "configuration.yaml").write_text(
        "\n".join(examples("mqtt.md", "yaml")).replace("seconds: 60", "seconds: 1")
    )
    command = RIGS / "home-assistant/bin/python", "-I", ROOT / "tests/rigs/home_assistant.py", folder, str(broker.port)
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            (home := Home(process)).states()
            yield home
        finally:
            print((folder / "log").read_text())
    complaints = [
        line for line in (folder / "log").read_text().splitlines() if "mqtt" in line.lower() or "emplate" in line
    ]
    assert complaints == []


def test_the_device_appears_counts_and_obeys(tmp_path, broker):
    with home_assistant(tmp_path, broker) as home:
        with daemon(tmp_path, HALL + MIDDLE + broker.section) as puppet:
            home.until({"binary_sensor.hall_occupancy": "unavailable"})
            puppet.cross()
            puppet.stand()
            home.until({"binary_sensor.hall_middle_occupancy": "on", "sensor.hall_middle_dwell_time": "0"})
            home.until({"sensor.hall_count": "1", "sensor.hall_door_in": "1", "number.hall_room_count": "1"})
            home.until({"binary_sensor.hall_problem": "off", "sensor.hall_dropped_frames": "0"})

            home.states("number", "set_value", {"entity_id": "number.hall_room_count", "value": 12})
            home.states("button", "press", {"entity_id": "button.hall_relearn_the_scene"})
            home.until({"number.hall_room_count": "12", "binary_sensor.hall_occupancy": "off"})

            puppet.problem = "camera picamera: it sends no pictures"
            home.until({"sensor.hall_status": "no_camera", "binary_sensor.hall_problem": "on"})
            home.until({"sensor.hall_count": "unavailable", "binary_sensor.hall_middle_occupancy": "unavailable"})
            home.until({"sensor.hall_door_in": "1", "sensor.hall_door_in_today": "1"})
        home.until({"sensor.hall_door_in": "unavailable"})

        with daemon(tmp_path, HALL + broker.section):
            eventually(lambda: not any("middle" in entity for entity in home.states()))
        with daemon(tmp_path, HALL + MIDDLE + broker.section) as puppet:
            puppet.stand()
            home.until({"sensor.hall_middle_count": "1"})
        with daemon(tmp_path, 'name = "porch"\n' + broker.section):
            eventually(lambda: "sensor.porch_count" in (now := home.states()) and "sensor.hall_count" not in now)


def test_a_restarted_home_assistant_gets_the_present_and_drops_a_zone_removed_meanwhile(tmp_path, broker):
    with daemon(tmp_path, HALL + MIDDLE + broker.section), home_assistant(tmp_path, broker) as home:
        home.until({"sensor.hall_middle_count": "unavailable"})
    with daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.stand()
        with home_assistant(tmp_path, broker) as home:
            home.until({"sensor.hall_count": "1"})
            eventually(lambda: not any("middle" in entity for entity in home.states()))


def test_names_stay_text(tmp_path, broker):
    names = ["{{ 6 * 7 }}", "a\"] }} {% b '\\", "canapé 🛋", "items", "a b", "a_b"]
    zones = "".join(MIDDLE.replace("middle", json.dumps(name, ensure_ascii=False)) for name in names)
    with (
        home_assistant(tmp_path, broker) as home,
        daemon(tmp_path, 'name = "é {{ x"\n' + zones + broker.section) as puppet,
    ):
        puppet.stand()
        eventually(lambda: sum(state == "1" for state in home.states().values()) == len(names) + 1)


def test_the_dark_room_automation(tmp_path, broker):
    with home_assistant(tmp_path, broker) as home, daemon(tmp_path, HALL + broker.section) as puppet:
        puppet.show(view="dark")
        home.until({"sensor.hall_status": "dark"})
        home.states("test", "set", {"entity_id": "binary_sensor.hall_door_contact", "new_state": "on"})
        home.until({"light.hall": "on"})
        puppet.stand()
        home.until({"binary_sensor.hall_occupancy": "on", "light.hall": "on"})
        puppet.show(frames=30)
        home.until({"light.hall": "off"})


def test_a_room_with_two_doors_fills(tmp_path, broker):
    shop = HALL + '[room]\nothers = ["back/door"]\ncapacity = 3\n' + broker.section
    with home_assistant(tmp_path, broker) as home, daemon(tmp_path / "front", shop) as front:
        front.cross(2)
        home.until({"binary_sensor.hall_room_count_uncertain": "on", "binary_sensor.hall_full": "unavailable"})
        with daemon(tmp_path / "back", 'name = "back"\n' + DOOR + broker.section) as back:
            back.stand()
            home.until({"binary_sensor.hall_room_count_uncertain": "off", "binary_sensor.hall_full": "off"})
            back.cross()
            home.until({"number.hall_room_count": "3", "binary_sensor.hall_full": "on"})
