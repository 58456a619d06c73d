import re
import stat
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tracker.config import load_config, validate_config
from edge_tracker.errors import InputError
from edge_tracker.setup.config_file import ConfigFile
from edge_tracker.setup.editing import edited
from edge_tracker.setup.form import KINDS, Edit, Marking, NewBroker, NewCamera, Settings
from tests.rigs.processes import ROOT

TRIANGLE, ACROSS = [(0.1, 0.1), (0.5, 0.1), (0.5, 0.5)], [(0.0, 0.4), (1.0, 0.4)]
BY_HAND = """\
# The hall
name = "hall"   # as in Home Assistant

[zones.sofa]   # by the window
# measured in May
points = [
  [0.1, 0.5],  # armrest
  [0.5, 0.5],
  [0.5, 0.9],
]
clear_after = 30

# The camera
[camera]
source = "rtsp://cam.invalid/main"
username = "viewer"
password = "old secret"

[lines.door]
points = [[0.0, 0.65], [1.0, 0.65]]
anchor = "centre"

# More zones
[zones."Ku\u0308che"]
points = [[0, 0], [1, 0], [1, 1]]

# Totals
[room]
lines = ["door"]
# The end
"""
AREA = "[[0, 0], [1, 0], [1, 1]]"
STYLES = [
    BY_HAND,
    "",
    f"[zones]\n# first\na = {{ points = {AREA}, clear_after = 30 }}\n# second\nb = {{ points = {AREA} }}\n",
    f"# dotted\nzones.a.points = {AREA}\nzones.a.clear_after = 30\nzones.b.points = {AREA}\ncamera.fps = 10",
    f"# inline\nzones = {{ a = {{ points = {AREA} }}, b = {{ points = {AREA} }} }}\ncamera = {{ fps = 10 }}\n",
    f"[zones]\na.points = {AREA}\n# between\nb.points = {AREA}\nb.clear_after = 30\n",
    f"  [ zones . 'a' ]\n  points = {AREA}\n# last",
]


def meaning(text):
    return validate_config(tomllib.loads(text))


def unchanged(text):
    return Edit(before=Settings.of(meaning(text)), after=Settings.of(meaning(text)))


def named(edit, name):
    return next(marking for marking in edit.after.markings if marking.name == name)


@pytest.mark.parametrize("text", STYLES)
def test_saving_without_a_change_changes_nothing(text):
    assert edited(text, unchanged(text)) == text


def test_renaming_and_moving_touch_only_the_name_and_the_point():
    edit = unchanged(BY_HAND)
    sofa = named(edit, "sofa")
    sofa.name, sofa.points[0] = "big sofa", (0.2, 0.4)
    assert edited(BY_HAND, edit) == BY_HAND.replace("zones.sofa", 'zones."big sofa"').replace("0.1, 0.5", "0.2, 0.4")


def test_the_rooms_lines_follow_a_rename_and_a_deletion():
    edit = unchanged(BY_HAND)
    named(edit, "door").name = "front"
    assert meaning(edited(BY_HAND, edit)).room.lines == ["front"]
    edit.after.markings.remove(named(edit, "front"))
    assert meaning(edited(BY_HAND, edit)).room.lines == []


@pytest.mark.parametrize("text", STYLES)
@settings(max_examples=30)
@given(st.data())
def test_any_edit_of_any_style_of_file_means_what_the_page_showed_and_keeps_the_rest(text, data):
    names = data.draw(st.permutations(["a", "b", "sofa", "door", 'x."y"\\', "<b>é #1", "]\u00a0["]))
    edit, old = unchanged(text), meaning(text)
    edit.after.markings = [marking for marking in edit.after.markings if data.draw(st.booleans())]
    for kind in data.draw(st.lists(st.sampled_from(KINDS), max_size=3)):
        edit.after.markings.append(Marking(kind=kind, name="new", points=ACROSS if kind == "lines" else TRIANGLE))
    for marking, name in zip(edit.after.markings, names, strict=False):
        marking.name = name
        if marking.kind != "lines":
            marking.points = data.draw(st.sampled_from([marking.points, TRIANGLE, [*TRIANGLE, (0.1, 0.5)]]))
    edit.after.rotate, edit.after.shape = data.draw(st.sampled_from([(0, "upright"), (90, "overhead")]))

    new = meaning(result := edited(text, edit))

    assert (new.camera.rotate, new.shape) == (edit.after.rotate, edit.after.shape)
    assert (new.name, new.camera.secret, new.camera.fps) == (old.name, old.camera.secret, old.camera.fps)
    assert len(Settings.of(new).markings) == len(edit.after.markings)
    for marking in edit.after.markings:
        others = getattr(old, marking.kind)[marking.saved_as].model_dump(exclude_unset=True) if marking.saved_as else {}
        saved = getattr(new, marking.kind)[marking.name].model_dump(exclude_unset=True)
        assert saved == others | {"points": marking.points}
    assert set(re.findall("^#.*", text, re.MULTILINE)) <= set(result.splitlines())


@pytest.mark.parametrize(("login", "expected"), [({}, (None, None)), ({"username": "new"}, ("new", None))])
def test_a_new_camera_never_gets_the_old_ones_password(tmp_path, login, expected):
    (tmp_path / "camera_password").write_text("filed secret")
    edit = unchanged(BY_HAND)
    edit.camera = NewCamera(source="rtsp://other.invalid/", **login)
    source = validate_config(tomllib.loads(edited(BY_HAND, edit)), tmp_path).source
    assert (source.username, source.password or None) == expected


@pytest.mark.parametrize(("login", "expected"), [({}, (None, None)), ({"username": "new"}, ("new", None))])
def test_a_new_broker_never_gets_the_old_ones_password_and_keeps_its_other_keys(tmp_path, login, expected):
    (tmp_path / "mqtt_password").write_text("filed secret")
    edit = unchanged(text := '[mqtt]\nhost = "old"\nport = 1884\nusername = "ann"\ndiscovery = false\n')
    edit.broker = NewBroker(host=" new.invalid ", **login)
    broker = validate_config(tomllib.loads(edited(text, edit)), tmp_path).mqtt.broker
    assert (str(broker), broker.discovery) == ("new.invalid:1883", False)
    assert (broker.username, broker.password or None) == expected


@pytest.mark.parametrize("text", STYLES)
@pytest.mark.parametrize("name", ["porch", ""])
def test_a_name_and_a_broker_can_be_added_to_any_style_of_file(text, name):
    edit = unchanged(text)
    edit.after.name, edit.broker = name, NewBroker(host="new.invalid", port=8883)
    new = meaning(edited(text, edit))
    assert (new.name, new.mqtt.broker.tls, new.layout) == (name or None, True, meaning(text).layout)


def test_the_installed_configs_examples_can_still_be_uncommented_after_a_save():
    edit = unchanged(text := (ROOT / "systemd/config.toml").read_text())
    edit.broker = NewBroker(host="new.invalid", port=1884, username="ann", password="s3cret")
    config = meaning(re.sub(r"^# (?=\[|points|reset_at)", "", edited(text, edit), flags=re.MULTILINE))
    assert (config.mqtt.port, config.mqtt.secret, list(config.lines)) == (1884, "s3cret", ["door"])


def test_what_an_editor_changed_meanwhile_is_kept():
    edit = unchanged(BY_HAND)
    named(edit, "sofa").name = "couch"
    config = meaning(edited(BY_HAND.replace("0.65", "0.7") + f"[ignore.tv]\npoints = {AREA}\n", edit))
    assert (list(config.zones), list(config.ignore)) == (["couch", "Küche"], ["tv"])
    assert config.lines["door"].points[0] == (0, 0.7)


@pytest.mark.parametrize(("meanwhile", "cause"), [(f"[zones.tv]\npoints = {AREA}", "clashes"), ("[zones", "Expected")])
def test_a_file_that_no_longer_fits_the_page_is_refused(tmp_path, meanwhile, cause):
    edit = unchanged("")
    edit.after.markings.append(Marking(kind="zones", name="tv", points=TRIANGLE))
    (tmp_path / "config.toml").write_text(meanwhile)
    with pytest.raises(InputError, match=cause):
        ConfigFile(tmp_path / "config.toml").preview(edit)


def test_a_file_from_a_windows_editor_keeps_its_content_and_permissions(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(BY_HAND, "utf-8-sig", newline="\r\n")
    path.chmod(0o640)
    file = ConfigFile(path)
    file.write(file.preview(unchanged(BY_HAND))[0])
    assert (path.read_text("utf-8-sig"), stat.S_IMODE(path.stat().st_mode)) == (BY_HAND, 0o640)


def test_a_new_file_is_private(tmp_path):
    file, edit = ConfigFile(tmp_path / "config.toml"), unchanged("")
    edit.camera = NewCamera(source="rtsp://cam.invalid/", username="viewer", password='p@ss "word"')
    file.write(file.preview(edit)[0])
    assert load_config(file.path).source.password == 'p@ss "word"'
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600
