"""Builds each kernel in cython_src/ as edge_tracker.kernels.NAME."""

import os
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

setup(
    ext_modules=cythonize(
        [
            Extension(f"edge_tracker.kernels.{source.stem}", [str(source)], extra_compile_args=FLAGS)
            for source in sorted(Path("cython_src").glob("*.pyx"))
        ],
        build_dir="build/cython",
        include_path=["cython_src"],
        compiler_directives={
            "language_level": 3,
            "cdivision": True,
            "wraparound": False,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
        },
    )
)
