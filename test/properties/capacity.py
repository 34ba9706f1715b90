# REQUIRES: nvcc
# RUN: %python %s
"""Our sums against ptxas and nvlink, on both sides of the limit."""

import subprocess
import tempfile

import linter


def padded(last):
    return {
        "a.cu": f"__constant__ char a[3]; __constant__ __align__(16) char b[5]; __constant__ short c[{last}];"
    }


def linked(size, use="b[i]"):
    kernel = "__global__ void {0}Kernel(char *o, int i) {{ *o = {1}; }}\nvoid {0}Run() {{ {0}Kernel<<<1, 1>>>(0, 0); }}\n"
    return {
        "a.cu": "__constant__ char a[40000] = {1};\n"
        + kernel.format("a", "a[i]")
        + "void bRun(); int main() { aRun(); bRun(); }",
        "b.cu": f"__constant__ char b[{size}] = {{1}};\n" + kernel.format("b", use),
    }


CASES = [
    (padded(32757), ["-c"], False),
    (padded(32758), ["-c"], True),
    (padded(32758), ["-dc"], False),
    (padded(32765), ["-dc"], True),
    (linked(25536), ["-rdc=true"], False),
    (linked(25537), ["-rdc=true"], True),
    (linked(40000, "0"), ["-rdc=true"], False),
    (linked(40000), [], False),
]

for files, flags, is_over in CASES:
    with tempfile.TemporaryDirectory() as folder:
        linter.write_project(folder, files, *flags)
        built = subprocess.run(
            ["nvcc", "-w", *flags, *files], cwd=folder, capture_output=True, check=False
        )
        assert (
            (b"too much global constant data" in built.stderr) == is_over == bool(built.returncode)
        ), (files, built)
        assert linter.checks(linter.report(folder)) == ["capacity"] * is_over, (files, flags)
