"""Checks the last commit as users get it, outside the checkout: make test-installs

It is installed from a wheel, an sdist and a git URL, and each must track a scene alike. Then the tests run against
the oldest releases that pyproject.toml admits.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from tools import main_job

CHECKOUT = Path(__file__).resolve().parent.parent


def install(environment: Path, *requirements: str | Path) -> Path:
    """Make a virtual environment, and return its bin folder."""
    venv.create(environment, with_pip=True)
    pip = environment / "bin" / "pip"
    subprocess.run([pip, "install", "-q", "--disable-pip-version-check", *requirements], check=True)
    return pip.parent


def oldest_releases(pyproject: Path) -> list[str]:
    """`numpy>=1.24` becomes `numpy==1.24.*`."""
    project = tomllib.loads(pyproject.read_text())["project"]
    ranges = project["dependencies"] + project["optional-dependencies"]["train"]
    return [re.sub(r">=([\d.]+)", r"==\1.*", requirement) for requirement in ranges]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        clone, dist = scratch / "clone", scratch / "dist"
        subprocess.run(["git", "clone", "-q", CHECKOUT, clone], check=True)
        subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", dist, clone], check=True)
        main_job.prepare(scratch)
        expected = None
        sources = {
            "wheel": next(dist.glob("*.whl")),
            "sdist": next(dist.glob("*.tar.gz")),
            "git": f"git+{clone.as_uri()}",
        }
        for way, source in sources.items():
            command = install(scratch / way, str(source)) / "edge-tracker"
            found = main_job.events([command, *main_job.TRACK], scratch)
            main_job.require_equal(expected := expected or found, found, way)
            main_job.events([command, *main_job.RUN], scratch)
        oldest = oldest_releases(clone / "pyproject.toml")
        print("Testing with", *oldest, flush=True)
        pytest = install(scratch / "oldest", "-e", f"{clone}[dev,train]", *oldest) / "pytest"
        sys.exit(subprocess.run([pytest, "-q", "-n", "2"], cwd=clone).returncode)


if __name__ == "__main__":
    main()
