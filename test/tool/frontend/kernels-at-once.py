# RUN: %python %s
"""Kernels that are run on several cores give the report of a run on one."""

import tempfile
from pathlib import Path

import linter

# Long enough to be worth other processes.
FILLER = "x = x * x + 1;" * 100


def kernel(name, index, head=""):
    return (
        f"{head} __global__ void {name}(float *o) {{\n"
        f"  float x = *o; {FILLER} *o = x + table[{index}];\n}}\n"
    )


SOURCE = (
    "__constant__ float table[32] = {1};\n"
    + "".join(kernel(f"plain{n}", f"threadIdx.x % {4 * n}") for n in range(1, 9))
    + kernel("shifted", "30 + N", "template <int N>")
    + "int main() {\n"
    + "".join(f"  plain{n}<<<64, 256>>>(nullptr);\n" for n in range(1, 9))
    + "".join(f"  shifted<{n}><<<1, 32>>>(nullptr);\n" for n in range(9))
    + "}\n"
)

with tempfile.TemporaryDirectory() as folder:
    linter.write_project(folder, {"main.cu": SOURCE})
    cache = f"--cache-dir={Path(folder, 'cache')}"
    alone, *others = (
        linter.report(folder, "--map", "--min-ways=4", *options)
        for options in (["-j1", "--no-cache"], ["-j8", "--no-cache"], ["-j8", cache])
    )
    checks = [finding["check"] for finding in alone["findings"]]
    assert checks.count("divergent-index") == 8 and "read-bounds" in checks, checks
    assert all(other == alone for other in others)
