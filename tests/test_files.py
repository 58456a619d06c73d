import subprocess
import sys

import pytest

from edge_tracker.errors import InputError
from edge_tracker.files import replacing, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_permissions_and_links_survive(tmp_path):
    (real := tmp_path / "real").touch()
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)


def test_a_private_file_is_private_even_if_the_old_one_was_not(tmp_path):
    (path := tmp_path / "scene").touch(0o644)
    write_atomically(path, b"", private=True)
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_longest_name_can_be_written(tmp_path):
    write_atomically(path := tmp_path / ("n" * 255), b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize(("name", "cause"), [("missing/out", "No such file"), (".", "it is a folder")])
def test_an_impossible_place_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"cannot write .*{cause}"):
        write_atomically(tmp_path / name, b"")


@pytest.mark.parametrize(
    ("path", "redirection"),
    [("/dev/stdout", ">>log"), ("/dev/stderr", "2>>log"), ("/dev/fd/7", "7>>log"), ("log", ">>log")],
)
def test_a_file_that_the_shell_appends_to_is_not_replaced(tmp_path, path, redirection):
    (tmp_path / "log").write_text("old\n")
    script = f"from edge_tracker.files import *; write_atomically(Path({path!r}), b'new')"
    subprocess.run(["sh", "-c", f'"$0" -c "$1" {redirection}', sys.executable, script], cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == "old\nnew"
