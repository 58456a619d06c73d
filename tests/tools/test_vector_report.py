import subprocess
import sys
import sysconfig

from tools.vector_report import marked_loops, vectorised_loops

KERNEL = """\
# cython: language_level=3
cdef api void loops(int* values, int count) noexcept nogil:
    cdef int i
    for i in range(count):  # vectorised
        values[i] += 1
    for i in range(1, count):  # vectorised, it claims, but each step needs the one before
        values[i] *= values[i - 1]
"""


def test_a_marked_loop_that_stays_scalar_is_found(tmp_path):
    (tmp_path / "kernel.pyx").write_text(KERNEL)
    subprocess.run([sys.executable, "-m", "cython", "kernel.pyx"], cwd=tmp_path, check=True)
    command = ["gcc", "-c", "-O3", "-fopt-info-vec-optimized", f"-I{sysconfig.get_path('include')}", "kernel.c"]
    report = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stderr
    assert marked_loops(tmp_path) - vectorised_loops(report, tmp_path) == {("kernel.pyx", 6)}
