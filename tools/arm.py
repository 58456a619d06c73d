"""Checks the kernels for ARM on an x86-64 Debian or Ubuntu machine: make test-arm

Each marked loop must vectorise on x86-64 and AArch64, and most must on 32-bit ARM. Under qemu, the AArch64 build must
pass the kernel tests and give the same counts as this machine. Downloads stay in build/arm/.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tools import main_job
from tools.vector_report import marked_loops, vectorised_loops

CHECKOUT = Path(__file__).resolve().parent.parent
CACHE = CHECKOUT / "build" / "arm"
DEBIAN, PYTHON = "bookworm", "3.11"
"""Those of the oldest Raspberry Pi OS that is supported."""
COMPILERS = {"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu", "armhf": "arm-linux-gnueabihf"}
SYSTEM_PACKAGES = (
    "debian-archive-keyring=/usr/share/keyrings/debian-archive-keyring.gpg",
    "mmdebstrap=mmdebstrap",
    "qemu-user=qemu-aarch64",
    *(f"gcc-{COMPILERS[arch]}={COMPILERS[arch]}-gcc" for arch in ("arm64", "armhf")),
    *(f"libc6-dev-{arch}-cross=/usr/{COMPILERS[arch]}/include/stdio.h" for arch in ("arm64", "armhf")),
)
WHEELS = ("av", "hypothesis", "numpy", "opencv-python-headless", "paho-mqtt", "pydantic", "pytest", "tomlkit", "tqdm")


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A draft that becomes `folder` on success, so that a broken download is not taken for a whole one."""
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    draft.rename(folder)


def system_root(arch: str) -> Path:
    """Debian's Python and its headers, unpacked and not installed."""
    if not (root := CACHE / f"{DEBIAN}-{arch}").exists():
        with filling(root) as draft:
            options = ["--quiet", "--mode=chrootless", "--variant=extract", f"--arch={arch}"]
            packages = "--include=python3,libpython3-dev,libstdc++6"
            subprocess.run(["mmdebstrap", *options, packages, DEBIAN, draft], check=True)
    return root


def arm_wheels() -> Path:
    """The releases that this environment has, so that only the CPU differs."""
    pins = [f"{name}=={version(name)}" for name in WHEELS]
    if not (folder := CACHE / f"wheels-{sha256(str(pins).encode()).hexdigest()[:8]}").exists():
        with filling(folder) as draft:
            platforms = [f"--platform=manylinux{glibc}_aarch64" for glibc in ("2014", "_2_27", "_2_28")]
            options = ["--only-binary=:all:", f"--python-version={PYTHON}", *platforms, "--target", str(draft)]
            pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-warn-conflicts"]
            subprocess.run([*pip, *options, *pins], check=True)
    return folder


def build(arch: str, folder: Path) -> str:
    """Put the package in `folder` by setup.py, with its flags. Return the compiler's report."""
    compiler = COMPILERS[arch]
    settings = {"CC": f"{compiler}-gcc", "LDSHARED": f"{compiler}-gcc -shared", "CFLAGS": "-fopt-info-vec-optimized"}
    if arch != "amd64":
        headers = system_root(arch).relative_to(CHECKOUT) / "usr" / "include"
        settings["CFLAGS"] += f" -I{headers}/python{PYTHON} -idirafter {headers}"
        settings["SETUPTOOLS_EXT_SUFFIX"] = f".cpython-{PYTHON.replace('.', '')}-{compiler}.so"
    command = [sys.executable, "setup.py", "-q", "build", f"--build-base={folder}.temp", f"--build-lib={folder}"]
    command += ["build_ext", "--parallel=1"]  # two compilers would cut into each other's lines of the report
    done = subprocess.run(command, cwd=CHECKOUT, env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stderr}\n{arch}: the kernels do not compile")
    print(f"{arch}: compiles", flush=True)
    return done.stderr


def require_vectorised(arch: str, report: str) -> None:
    marked = marked_loops(CHECKOUT / "cython_src")
    if scalar := sorted(marked - vectorised_loops(report, CHECKOUT)):
        sys.exit(f"{arch}: not vectorised: " + ", ".join(f"{name}:{line}" for name, line in scalar))
    print(f"{arch}: all {len(marked)} marked loops are vectorised", flush=True)


def require_neon(report: str) -> None:
    """32-bit NEON has no division, square root or doubles, so some loops stay scalar. Without it, all would."""
    marked = marked_loops(CHECKOUT / "cython_src")
    count = len(marked & vectorised_loops(report, CHECKOUT))
    if 2 * count < len(marked):
        sys.exit(f"armhf: only {count} of {len(marked)} marked loops use NEON")
    print(f"armhf: {count} of {len(marked)} marked loops use NEON", flush=True)


def emulated_python(package: Path) -> list[str | Path]:
    root, path = system_root("arm64"), f"PYTHONPATH={package}:{arm_wheels()}"
    return ["qemu-aarch64", "-cpu", "cortex-a53", "-L", root, "-E", path, root / f"usr/bin/python{PYTHON}", "-P", "-s"]


def counts(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without their times and order: the network rounds differently on ARM, which moves a box by a little."""
    kinds = sorted((event["type"], event.get("line", ""), event.get("direction", "")) for event in events)
    return [{"type": kind, "line": line, "direction": direction} for kind, line, direction in kinds]


def main() -> None:
    subprocess.run([CHECKOUT / "tools" / "need-packages", *SYSTEM_PACKAGES], check=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        require_neon(build("armhf", scratch / "armhf"))
        with ThreadPoolExecutor() as pool:  # only now, when the C that they share has been generated
            reports = {arch: pool.submit(build, arch, scratch / arch) for arch in ("amd64", "arm64")}
        for arch, report in reports.items():
            require_vectorised(arch, report.result())
        python = emulated_python(scratch / "arm64")
        pytest = ["-m", "pytest", "-q", "-o", f"pythonpath={scratch / 'arm64'} .", "tests/kernels"]
        subprocess.run([*python, *pytest], cwd=CHECKOUT, check=True)
        main_job.prepare(scratch)
        track = ["-m", "edge_tracker", *main_job.TRACK]
        expected = main_job.events(["env", f"PYTHONPATH={scratch / 'amd64'}", sys.executable, *track], scratch)
        main_job.require_equal(counts(expected), counts(main_job.events([*python, *track], scratch)), "arm64")


if __name__ == "__main__":
    main()
