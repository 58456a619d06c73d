import re
import unicodedata
from contextlib import suppress

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from edge_tracker.config import Config, load_config, names, validate_config
from edge_tracker.counting import Counter, Line, Zone
from edge_tracker.errors import InputError
from tests.rigs.places import examples
from tests.rigs.processes import ROOT

SQUARE = "points = [[0, 0], [1, 0], [1, 1]]\n"
CLEAN = f"""name = "entrée"
shape = "overhead"
moving_camera = true
[camera]
source = "clips/a.mp4"
[zones."canapé"]
{SQUARE}clear_after = 30
[lines.door]
points = [[0, 0.6], [1, 0.6]]
anchor = "center"
[room]
reset_at = "3:00"
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "a.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(tmp_path / "a.toml")

    return load


def test_a_config_gives_its_layout_and_finds_files_beside_itself(load, tmp_path):
    config = load(CLEAN)
    assert config.layout.zones == {"canapé": Zone([(0, 0), (1, 0), (1, 1)], None, 30)}
    assert config.layout.lines == {"door": Line([(0, 0.6), (1, 0.6)], "centre")}
    assert (config.shape, config.moving_camera, str(config.room.reset_at)) == ("overhead", True, "03:00:00")
    assert config.source.address == str(tmp_path / "clips/a.mp4")


def test_a_windows_editor_or_decomposed_accents_change_nothing(load):
    assert load(CLEAN.replace("\n", "\r\n").encode("utf-8-sig")) == load(CLEAN)
    assert load(unicodedata.normalize("NFD", CLEAN)) == load(CLEAN)


def test_the_example_config_loads_with_all_its_suggestions(load):
    text = (ROOT / "systemd/config.toml").read_text()
    assert load(text).source.kind == "picamera"
    assert load(re.sub(r"^# (\[|\w+ =)", r"\1", text, flags=re.MULTILINE)).layout.masks


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nmae = 'a'", "unknown key 'nmae'; did you mean name?"),
        ("[mqtt]\ncolour = 1", "mqtt: unknown key 'colour'; the keys here are"),
        ("[mqtt]\nport = '1883'", "mqtt.port: it must be a whole number"),
        ("[mqtt]\nhost = 'mqtt://ann:s3cret@pi'", "mqtt.host: give only the broker's name"),
        ("[mqtt]\npassword = 's3cret'", "mqtt: a password needs a username"),
        ("[mqtt]\npassword = ['s3cret']", "mqtt.password: put it in quotes"),
        ("[mqtt]\npassword = '" + "s3cret" * 999 + "'", "at most 2048"),
        ("[mqtt]\nshape = 'overhead'", "mqtt: unknown key 'shape'; it belongs at the top"),
        ("[mqtt]\npassword = s3cret", "line 2"),
        ("[camera]\nsource = 'rtsp:/ann:s3cret@camera/1'", "camera.source: an address must look like"),
        ("[camera]\nsource = 'ann:s3cret@camera/1'", "camera.source: an address must look like"),
        ("[camera]\nrotate = 45", "camera.rotate: it must be 0, 90, 180 or 270"),
        ("name = 'a/b'", "name: it becomes part of MQTT topics"),
        ("name = ''", "name: a name must have 1 to 64"),
        ("version = 2", "version: it must be 1"),
        ("[zones.sofa]", "zones.sofa.points: it is missing"),
        ("[zones.sofa]\npoints = [[0, 0], [640, 0], [0, 1]]", "zones.sofa.points: [640, 0] is outside the picture"),
        ("[zones.sofa]\npoints = [[0, 0], [nan, 0], [0, 1]]", "zones.sofa.points: [nan, 0] is outside the picture"),
        ("[zones.sofa]\npoints = [[0, 0], [0.5, 0.5], [1, 1]]", "zones.sofa.points: they enclose no area"),
        ("[zones.sofa]\npoints = [0, 0, 1]", "zones.sofa.points: a point is two numbers"),
        ("[zones.sofa]\npoints = [" + "[0, 0], " * 65 + "]", "at most 64"),
        ("".join(f"[zones.z{number}]\n{SQUARE}" for number in range(65)), "zones: at most 64 are allowed"),
        (f"[zones.{'z' * 65}]\n{SQUARE}", "a name must have 1 to 64"),
        (f'[zones."a\\nb"]\n{SQUARE}', "control characters"),
        (f'[zones."e\\u0301"]\n{SQUARE}[zones."\\u00e9"]\n{SQUARE}', "zones: two have the name 'é'"),
        (f"[zones.canapé]\n{SQUARE}", "put a name with accents or spaces in quotes"),
        ("[lines.door]\npoints = [[0, 1], [1, 1]]", "lines.door.points: the line lies on the edge"),
        ("[lines.door]\npoints = [[0.5, 0.5], [0.5, 0.5]]", "lines.door.points: the line's two ends"),
        ("[room]\nlines = ['door']", "room.lines: there is no line 'door'"),
        ("[mqtt]\n[room]\nothers = ['back']", "room.others: 'back' must be a device's name and its line's"),
        ("[mqtt]\n[room]\nothers = ['+/door']", "room.others: it becomes part of MQTT topics"),
        ("[mqtt]\n[room]\nothers = ['a/b', 'a / b']", "room.others: 'a/b' is listed twice"),
        ("name = 'a'\n[mqtt]\n[room]\nothers = ['a/b']", "room.others: 'a' is this device"),
        ("[room]\nothers = ['a/b']", "room.others: they are heard through a broker"),
        ("[room]\ncapacity = 0", "room.capacity: it must be at least 1"),
        ("[mqtt]\ndiscovery_prefix = 'a/#'", "mqtt.discovery_prefix: it becomes part of MQTT topics"),
        ("[lines.a]\npoints = [[0, 0], [0, 1], [1, 1]]", "lines.a.points: the line lies on the edge"),
        ("[room]\nreset_at = '25:00'", "room.reset_at: give a local time"),
        ("a = " + "[" * 5000, "recursion"),
        ("#" * 300_000, "larger than 256 kB"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        (CLEAN.encode("cp1252"), "save it as UTF-8"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_config_is_refused_with_the_key_and_the_cause(load, text, message):
    with pytest.raises(InputError, match=f"(?s)^config .*a.toml: .*{re.escape(message)}") as caught:
        load(text)
    assert "s3cret" not in str(caught.value)


def test_passwords_come_from_files_and_are_never_shown(load, tmp_path, monkeypatch):
    text = "[mqtt]\nusername = 'ann'\n[camera]\nsource = 'rtsp://bob:s3cret@camera/1'"
    (tmp_path / "mqtt_password").write_bytes(b" s3cret \r\n")
    assert load(text).mqtt.secret == " s3cret "
    assert "s3cret" not in f"{load(text)} {load(text)!r} {load(text).settings}"
    (tmp_path / "credentials").mkdir()
    (tmp_path / "credentials/mqtt_password").write_text("\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path / "credentials"))
    assert load(text).mqtt.secret is None


def test_the_default_name_stays_on_one_device_and_differs_between_two(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "UNIQUE_FILES", [tmp_path / "missing", serial := tmp_path / "serial"])
    given = [serial.write_text(number) and validate_config({}).device_name for number in ("1", "1", "2")]
    assert given[0] == given[1] != given[2]


KEYS = st.sampled_from([*Config.model_fields, "source", "host", "port", "points", "anchor", "reset_at"])
SCALARS = st.one_of(st.booleans(), st.integers(), st.floats(), st.text(), st.times())
POINTS = st.lists(st.lists(st.floats(0, 1), min_size=2, max_size=2), min_size=2, max_size=5)
TREES = st.recursive(SCALARS | POINTS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=6)
DRAWN = st.dictionaries(st.text(min_size=1, max_size=4), st.fixed_dictionaries({"points": POINTS}), max_size=2)


@given(st.dictionaries(KEYS, TREES, max_size=2) | st.dictionaries(st.sampled_from(["zones", "lines"]), DRAWN))
def test_any_config_is_either_refused_cleanly_or_can_be_counted_with(values):
    with suppress(InputError):
        assert Counter(validate_config(values).layout).update([], 0, (640, 360)) == []


@given(st.text(min_size=1, max_size=20))
def test_no_name_changes_the_structure_of_a_topic(name):
    with suppress(InputError):
        name = validate_config(tomlkit.parse(tomlkit.dumps({"name": name})).unwrap()).device_name
        assert re.fullmatch(r"edge-tracker/[^/+#\0]+/state", names.topic(name, "state"))
        assert re.fullmatch(r"[a-z0-9_]+", names.slug(name))


@pytest.mark.parametrize("page", ["configuration.md", "mqtt.md"])
def test_the_docs_example_loads(tmp_path, page):
    (example,) = examples(page, "toml")
    (tmp_path / "config.toml").write_text(example)
    assert list(load_config(tmp_path / "config.toml").lines) == ["door"]
