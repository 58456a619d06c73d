import shutil
import subprocess

from tests.rigs.processes import ROOT


def test_armv6_is_refused_before_anything_is_installed(tmp_path):
    """With only these two commands on its path, the installer can change nothing."""
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    (tmp_path / "uname").write_text("#!/bin/sh\necho armv6l\n")
    (tmp_path / "uname").chmod(0o755)
    done = subprocess.run([ROOT / "tools/install"], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 1 and "ARMv6 of the Pi 1" in done.stderr
