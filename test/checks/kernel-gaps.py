# RUN: %python %s
"""What a run of a kernel cannot see is a gap, if a read hangs on it."""

import tempfile

import linter

TABLE = "__constant__ int t[64] = {1};\n"
# Each function calls the one before it twice.
DOUBLING = "__device__ int f0(const int *p) { return *p; }\n" + "".join(
    f"__device__ int f{n}(const int *p) {{ return f{n - 1}(p) + f{n - 1}(p); }}\n"
    for n in range(1, 22)
)


def lint(code):
    with tempfile.TemporaryDirectory() as folder:
        linter.write_project(folder, {"a.cu": TABLE + code}, "-rdc=true")
        report = linter.report(folder, "--no-cache", "--map")
    gaps = [(gap["kind"], gap["symbols"]) for gap in report["gaps"]]
    return linter.checks(report), gaps, [read["ways"] for read in report["symbols"][0]["reads"]]


result = lint("__device__ int pick(); __global__ void k(int *o) { *o = t[pick()]; }")
assert result == ([], [("unseen-code", ["t"])], [{"min": 1, "max": 32}]), result

result = lint("__device__ int other(); __global__ void k(int *o) { *o = other() + t[3]; }")
assert result == ([], [], [{"min": 1, "max": 1}]), result

# Long work on other memory is left out, and the read after it is still found.
result = lint(
    DOUBLING
    + "__device__ int at(const int *p, int i) { return f2(p + i); }\n"
    + "__global__ void k(int *o) { *o = f21(o); *o += at(t, threadIdx.x); }"
)
assert result == (["divergent-index"], [], [{"min": 32, "max": 32}]), result

result = lint(DOUBLING + "__global__ void k(int *o) { *o = f21(t); *o += t[threadIdx.x]; }")
assert result[:2] == ([], [("budget", ["t"])]), result
