import re
import stat
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tracker.config import load_config, validate_config
from edge_tracker.errors import InputError
from edge_tracker.setup.config_file import ConfigFile
from edge_tracker.setup.form import KINDS, Broker, Camera, Edit, Marking, Settings, turned
from edge_tracker.setup.proposal import Proposal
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


def meaning(text, folder=Path()):
    return validate_config(tomllib.loads(text), folder)


def proposed(text, edit, folder=Path()):
    return Proposal(text, folder, edit)


def edited(text, edit, folder=Path()):
    proposal = proposed(text, edit, folder)
    assert (proposal.faults, proposal.clashes) == ({}, [])
    return proposal.text()


def unchanged(text, folder=Path()):
    saved = proposed(text, Edit(before=Settings(), after=Settings()), folder).saved
    return Edit(before=saved, after=saved.model_copy(deep=True))


def id_of(edit, name):
    return next(key for key, marking in edit.after.markings.items() if marking.name == name)


def named(edit, name):
    return edit.after.markings[id_of(edit, name)]


@pytest.mark.parametrize("text", STYLES)
def test_saving_without_a_change_changes_nothing(text):
    assert edited(text, unchanged(text)) == text


def test_renaming_and_moving_touch_only_the_name_and_the_point():
    edit = unchanged(BY_HAND)
    sofa = named(edit, "sofa")
    sofa.name, sofa.points[0] = "big sofa", (0.2, 0.4)
    expected = BY_HAND.replace("zones.sofa", 'zones."big sofa"').replace("0.1, 0.5", "0.2, 0.4")
    assert edited(BY_HAND, edit) == expected.replace("= 30\n", '= 30\nformer_names = ["sofa"]\n')


def test_the_room_and_the_history_follow_a_line_through_its_renames():
    text = BY_HAND
    for old, new, former in [
        ("door", "front", ["door"]),
        ("front", "a", ["door", "front"]),
        ("a", "door", ["door", "front", "a"]),
    ]:
        named(edit := unchanged(text), old).name = new
        config = meaning(text := edited(text, edit))
        assert (config.room.lines, config.lines[new].former_names) == ([new], former)


@pytest.mark.parametrize(
    ("text", "in_room", "listed"), [("", True, None), ("", False, []), (BY_HAND, True, ["door", "b"])]
)
def test_the_rooms_lines_are_listed_only_where_they_must_be(text, in_room, listed):
    edit = unchanged(text)
    edit.after.markings["m1"] = Marking(kind="lines", name="b", points=ACROSS, in_room=in_room)
    assert meaning(edited(text, edit)).room.lines == listed


def test_deleting_the_last_line_does_not_shut_later_ones_out_of_the_room():
    edit = unchanged(BY_HAND)
    del edit.after.markings[id_of(edit, "door")]
    assert meaning(edited(BY_HAND, edit)).room.lines is None
    assert 'password = "old secret"\n\n# More zones\n' in edited(BY_HAND, edit)


@pytest.mark.parametrize("text", STYLES)
@settings(max_examples=25)
@given(st.data())
def test_any_edit_of_any_style_of_file_means_what_the_page_showed_and_keeps_the_rest(text, data):
    names = data.draw(st.permutations(["a", "b", "sofa", "door", 'x."y"\\', "<b>é #1", "]\u00a0["]))
    edit, old = unchanged(text), meaning(text)
    markings = edit.after.markings = {
        key: kept for key, kept in edit.after.markings.items() if data.draw(st.booleans())
    }
    for number, kind in enumerate(data.draw(st.lists(st.sampled_from(KINDS), max_size=3))):
        markings[f"m{number}"] = Marking(kind=kind, name="new", points=ACROSS if kind == "lines" else TRIANGLE)
    for marking, name in zip(markings.values(), names, strict=False):
        marking.name = name
        if marking.kind != "lines":
            marking.points = data.draw(st.sampled_from([marking.points, TRIANGLE, [*TRIANGLE, (0.1, 0.5)]]))
    edit.after.rotate, edit.after.shape = data.draw(st.sampled_from([(0, "upright"), (90, "overhead")]))

    new = meaning(result := edited(text, edit))

    assert (new.camera.rotate, new.shape) == (edit.after.rotate, edit.after.shape)
    assert (new.name, new.camera.secret, new.camera.fps) == (old.name, old.camera.secret, old.camera.fps)
    assert sum(len(getattr(new, kind)) for kind in KINDS) == len(markings)
    for key, marking in markings.items():
        before = edit.before.markings.get(key)
        others = getattr(old, marking.kind)[before.name].model_dump(exclude_unset=True) if before else {}
        saved = getattr(new, marking.kind)[marking.name].model_dump(exclude_unset=True, exclude={"former_names"})
        assert saved == others | {"points": turned(marking.points, new.camera.rotate)}
    assert set(re.findall("^#.*", text, re.MULTILINE)) <= set(result.splitlines())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Mine\n\n# The camera\n[camera]\n\n# Next\n[room]\n",
            "# Mine\n\nNAME\n\n# The camera\n[camera]\nTURN\n\n# Next\n[room]\n",
        ),
        (
            "version = 1\n# The camera\n[camera]\nfps = 9 # slow\n# Next",
            "version = 1\nNAME\n# The camera\n[camera]\nfps = 9 # slow\nTURN\n# Next",
        ),
        ("camera.fps = 9\n# Next\n[room]\n", "camera.fps = 9\ncamera.TURN\nNAME\n# Next\n[room]\n"),
    ],
)
def test_a_new_key_parts_no_comment_from_its_section(text, expected):
    edit = unchanged(text)
    edit.after.name, edit.after.rotate = "hall", 90
    assert edited(text, edit) == expected.replace("NAME", 'name = "hall"').replace("TURN", "rotate = 90")


@pytest.mark.parametrize(("login", "expected"), [({}, (None, None)), ({"username": "new"}, ("new", None))])
def test_a_new_camera_never_gets_the_old_ones_password(tmp_path, login, expected):
    (tmp_path / "camera_password").write_text("filed secret")
    edit = unchanged(BY_HAND)
    edit.after.camera = Camera(source="rtsp://other.invalid/", **login)
    source = meaning(edited(BY_HAND, edit, tmp_path), tmp_path).source
    assert (source.username, source.password or None) == expected


@pytest.mark.parametrize(("login", "expected"), [({}, (None, None)), ({"username": "new"}, ("new", None))])
def test_a_new_broker_never_gets_the_old_ones_password_and_keeps_its_other_keys(tmp_path, login, expected):
    (tmp_path / "mqtt_password").write_text("filed secret")
    edit = unchanged(text := '[mqtt]\nhost = "old"\nport = 1884\nusername = "ann"\ndiscovery = false\n', tmp_path)
    edit.after.broker = Broker(host=" new.invalid ", **login)
    broker = meaning(edited(text, edit, tmp_path), tmp_path).mqtt.broker
    assert (str(broker), broker.discovery) == ("new.invalid:1883", False)
    assert (broker.username, broker.password or None) == expected


def test_a_saved_password_is_neither_dropped_nor_sent_elsewhere_nor_copied_from_its_file(tmp_path):
    (tmp_path / "mqtt_password").write_text("filed secret")
    edit = unchanged(text := '[mqtt]\nhost = "old"\nusername = "ann"\n', tmp_path)
    edit.after.broker = Broker(host="new.invalid", username="ann")
    assert "type the password again" in proposed(text, edit, tmp_path).faults["broker"]
    edit.after.broker.password = "filed secret"
    assert edited(text, edit, tmp_path) == text.replace("old", "new.invalid")


@pytest.mark.parametrize("text", STYLES)
@pytest.mark.parametrize("name", ["porch", None])
def test_a_name_and_a_broker_can_be_added_to_any_style_of_file(text, name):
    edit = unchanged(text)
    edit.after.name, edit.after.broker = name, Broker(host="new.invalid", port=8883)
    new = meaning(edited(text, edit))
    assert (new.name, new.mqtt.broker.tls, new.layout) == (name, True, meaning(text).layout)


def test_the_installed_configs_examples_can_still_be_uncommented_after_a_save():
    edit = unchanged(text := (ROOT / "systemd/config.toml").read_text())
    edit.after.broker = Broker(host="new.invalid", port=1884, username="ann", password="s3cret")
    config = meaning(re.sub(r"^# (?=\[|points|reset_at)", "", edited(text, edit), flags=re.MULTILINE))
    assert (config.mqtt.port, config.mqtt.secret, list(config.lines)) == (1884, "s3cret", ["door"])


@pytest.mark.parametrize(
    "meanwhile",
    [
        BY_HAND.replace("0.65", "0.7") + f"[ignore.tv]\npoints = {AREA}\n",
        BY_HAND.replace("door", "front"),
        re.sub(r'\[lines.door\]\n.*\n.*\n|lines = \["door"\]\n', "", BY_HAND),
        BY_HAND.replace("old secret", "new secret").replace('"hall"', '"porch"'),
    ],
)
def test_only_the_pages_own_change_is_written(meanwhile):
    edit = unchanged(BY_HAND)
    named(edit, "sofa").points[0] = (0.2, 0.4)
    assert edited(meanwhile, edit) == meanwhile.replace("0.1, 0.5", "0.2, 0.4")


@pytest.mark.parametrize("meanwhile", [BY_HAND.replace("0.65", "0.7"), BY_HAND.replace("door", "front"), ""])
def test_a_line_that_was_changed_here_and_elsewhere_clashes_and_is_never_there_twice(meanwhile):
    edit = unchanged(BY_HAND)
    named(edit, "door").points = ACROSS
    proposal = proposed(meanwhile, edit)
    assert proposal.clashes == [id_of(edit, "door")]
    assert {name: line.points for name, line in proposal.config.lines.items()} == {"door": ACROSS}


def test_a_line_fits_the_picture_whoever_turned_it_and_whoever_saved_first():
    drawing, turning = unchanged(BY_HAND), unchanged(BY_HAND)
    drawing.after.markings["m1"] = Marking(kind="lines", name="mat", points=ACROSS)
    turning.after.rotate = 90
    for first, second in [(drawing, turning), (turning, drawing)]:
        config = meaning(edited(edited(BY_HAND, first), second))
        assert (config.camera.rotate, config.lines["mat"].points) == (90, [(0.6, 0), (0.6, 1)])
        assert config.lines["door"].points == [(0.35, 0), (0.35, 1)]


def test_a_save_whose_answer_was_lost_can_be_repeated():
    edit = unchanged(BY_HAND)
    edit.after.markings["m1"] = Marking(kind="zones", name="tv", points=TRIANGLE)
    named(edit, "door").points, named(edit, "door").name = ACROSS, "front"
    assert edited(once := edited(BY_HAND, edit), edit) == once


def test_each_refused_part_is_blamed_and_left_out_of_the_trial():
    edit = unchanged(BY_HAND)
    edit.after.name, edit.after.shape = "a/b", "missing.npz"
    edit.after.markings |= {
        "m1": Marking(kind="lines", name="door", points=ACROSS),
        "m2": Marking(kind="lines", name="edge", points=[(0, 0), (1, 0)]),
        "m3": Marking(kind="lines", name="fine", points=ACROSS),
    }
    proposal = proposed(BY_HAND, edit)
    causes = {
        "name": "it becomes part",
        "shape": "shape model",
        "m1": "the name door is used twice",
        "m2": "the line lies",
    }
    assert {key: fault[: len(causes[key])] for key, fault in proposal.faults.items()} == causes
    assert list(proposal.layout.lines) == [id_of(edit, "door"), "m3"]


def test_a_file_that_has_been_spoilt_is_named_and_a_deleted_one_is_remembered(tmp_path):
    file = ConfigFile(tmp_path / "config.toml")
    file.write(BY_HAND)
    file.path.write_text("[zones")
    with pytest.raises(InputError, match="Expected"):
        file.read()
    file.path.unlink()
    assert file.read() == BY_HAND


def test_a_file_from_a_windows_editor_keeps_its_bytes_and_permissions(tmp_path):
    file = ConfigFile(tmp_path / "config.toml")
    file.path.write_text(BY_HAND, "utf-8-sig", newline="\r\n")
    file.path.chmod(0o640)
    old, edit = file.path.read_bytes(), unchanged(file.read())
    edit.after.shape = "overhead"
    file.write(edited(file.read(), edit))
    assert file.path.read_bytes() == old.replace(b"Assistant\r\n", b'Assistant\r\nshape = "overhead"\r\n')
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o640


def test_a_new_file_is_private(tmp_path):
    file = ConfigFile(tmp_path / "config.toml")
    edit = unchanged(file.read())
    edit.after.camera = Camera(source="rtsp://cam.invalid/", username="viewer", password='p@ss "word"')
    file.write(edited(file.read(), edit))
    assert load_config(file.path).source.password == 'p@ss "word"'
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600
