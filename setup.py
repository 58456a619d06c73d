"""Builds each kernel in cython_src/ as edge_tracker.kernels.NAME."""

import os
import platform
import subprocess
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = bool(os.environ.get("EDGE_TRACKER_BOUNDS_CHECKS"))
# No fused multiply-add, so x86 and ARM round alike. The others let loops with comparisons and roots vectorise.
FLAGS = [
    "-O3",
    "-g0",
    "-ffp-contract=off",
    "-fno-trapping-math",
    "-fno-math-errno",
    "-ffinite-math-only",
    "-fno-signed-zeros",
]
# 32-bit compilers assume a CPU without NEON, and keep floats out of it unless allowed to round tiny ones to zero.
NEON = ["-march=armv7-a", "-mfpu=neon", "-funsafe-math-optimizations", "-fno-associative-math", "-fno-reciprocal-math"]
COMPILER = os.environ.get("CC") or sysconfig.get_config_var("CC")
if "gnueabihf" in subprocess.getoutput(f"{COMPILER} -dumpmachine") and platform.machine() != "armv6l":
    FLAGS += NEON
KERNELS = [
    Extension(f"edge_tracker.kernels.{source.stem}", [str(source)], extra_compile_args=FLAGS)
    for source in sorted(Path("cython_src").glob("*.pyx"))
]
# Cython's memoryview support is compiled once here. A copy in every kernel would triple the time to install.
SHARED = Extension("edge_tracker.kernels._shared", [], extra_compile_args=["-g0"])

setup(
    options={"build_ext": {"parallel": 2}},  # more compilers at once may not fit in a 512 MB Pi
    ext_modules=cythonize(
        [SHARED, *KERNELS],
        shared_utility_qualified_name=SHARED.name,
        build_dir="build/cython",
        include_path=["cython_src"],
        compiler_directives={
            "language_level": 3,
            "cdivision": True,
            "wraparound": False,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
        },
    ),
)
