import shutil
import subprocess

import pytest

from tests.rigs.processes import ROOT


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "ARMv6 of the Pi 1"),
        (["--camera", "back"], "ARMv6 of the Pi 1"),
        (["--camera", "Back door"], "takes only a to z"),
        (["--camera", "main"], "is taken"),
        (["--camera"], "usage"),
    ],
)
def test_armv6_or_a_bad_name_is_refused_before_anything_is_installed(tmp_path, options, cause):
    """With only these two commands on its path, the installer can change nothing."""
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    (tmp_path / "uname").write_text("#!/bin/sh\necho armv6l\n")
    (tmp_path / "uname").chmod(0o755)
    done = subprocess.run(
        [ROOT / "tools/install", *options], env={"PATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 1 and cause in done.stderr
