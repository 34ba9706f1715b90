# RUN: %python %s %S/../../../runtime-checks
"""A kernel is run again only if an edit can reach it, and the report is that of a fresh run."""

import sys
import tempfile
from pathlib import Path

import linter

FILES = {
    "first.cu": "int unrelated() { return 0; }\n",
    "table.cu": "__constant__ float table[32] = {1};\n",
    "pick.cu": "__device__ int pick(int lane) { return lane % 32; }\n",
    "other.cu": "__device__ int unused(int lane) { return lane; }\n",
    "kernel.cu": """extern __constant__ float table[];
__device__ int pick(int lane);
__global__ void look(float *out, int shift) { out[threadIdx.x] = table[pick(threadIdx.x) + shift]; }
""",
    "main.cu": """__global__ void look(float *out, int shift);
int main() { look<<<1, 32>>>(nullptr, 0); }
""",
}
# Each is made on top of those before it, and changes the report.
EDITS = [
    ("main.cu", "nullptr, 0", "nullptr, 1"),
    ("main.cu", "int main", "\n\nint main"),
    ("first.cu", "int unrelated", "__constant__ int earlier = 1;\nint unrelated"),
    ("table.cu", "[32]", "[64]"),
    ("main.cu", "<<<1, 32>>>", "<<<1, 16>>>"),
    ("pick.cu", "% 32", "% 8"),
    ("pick.cu", "int pick", "int gone"),
    ("other.cu", "int unused", "int pick"),
]
# Between them, their checks read all that a run of a kernel records.
LESSONS = [
    "device-write",
    "divergent-index",
    "divergent-lookup",
    "misaligned-read",
    "partial-upload",
    "pointer-contents",
    "read-bounds",
]


def long_code(name, statements):
    """A function NAME3 that is too long to follow: it runs the statements 1,000 times."""
    code = f"__device__ void {name}0(float *out) {{ {statements} }}\n"
    for depth in (1, 2, 3):
        calls = f"{name}{depth - 1}(out);" * 10
        code += f"__device__ void {name}{depth}(float *out) {{ {calls} }}\n"
    return code


BASE = "struct Base { __device__ virtual void step(); };\n"
OVERRIDER = "struct Own : Base { __device__ void step(); };\n__device__ void Own::step() {}"
LONG_FILES = {
    "long.h": "__constant__ float table[32] = {1};\n"
    + long_code("work", "float x = *out;" + "x = x * x + 1;" * 400 + "*out = x + table[1];"),
    "other.cu": BASE + "__constant__ int other = 1;\n// more\n",
    "main.cu": """__global__ void first(float *), second(float *);
int main() { first<<<1, 32>>>(nullptr); second<<<1, 32>>>(nullptr); }
""",
}
# Kernels that only a slice can follow to their ends, each with an edit and the checks that fire.
SLICED = {
    "pointer": (
        """__device__ void apply(void (*action)(float *), float *out) { action(out); }
__global__ void first(float *out) { work3(out); }
__global__ void second(float *out) { apply(work3, out); out[1] = table[40]; }
""",
        ("main.cu", "int main", "\nint main"),
        ["read-bounds"],
    ),
    "recursion": (
        """__device__ void pong(float *out);
__device__ void ping(float *out, int at, int again) { out[2] = table[at]; if (again) pong(out); }
__device__ void pong(float *out) { int at = 3; ping(out, at, 0); }
__global__ void first(float *out) { ping(out, 1, 0); work3(out); }
__global__ void second(float *out) { pong(out); work3(out); }
""",
        ("main.cu", "second<<<1", "second<<<2"),
        [],
    ),
    "overrider": (
        BASE
        + long_code("steps", "((Base *)out)->Base::step();" * 101)
        + """__global__ void first(float *out) { work3(out); steps3(out); }
__global__ void second(float *out) {}
""",
        ("other.cu", "// more", OVERRIDER),
        [],
    ),
}


def inodes_in(cache):
    """An entry that is stored again is a new file."""
    return {entry: entry.stat().st_ino for entry in cache.iterdir()}


def report_after(change, folder, cache, *options):
    """Makes the change, and checks that the cache gives the report of a fresh run."""
    name, old, new = change
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new))
    kept = linter.report(folder, f"--cache-dir={cache}", *options)
    assert kept == linter.report(folder, "--no-cache", *options), (folder.name, change)
    return kept


def check_edits(folder, cache):
    linter.write_project(folder, FILES, "-rdc=true")
    last = linter.report(folder, f"--cache-dir={cache}", "--map")
    assert linter.checks(last) == ["divergent-index"], last
    for change in EDITS:
        kept = report_after(change, folder, cache, "--map")
        assert kept != last, change
        last = kept


def check_sliced(scratch):
    for name, (kernels, change, checks) in SLICED.items():
        folder, cache = Path(scratch, name), Path(scratch, f"{name}-cache")
        files = LONG_FILES | {"kernels.cu": '#include "long.h"\n' + kernels}
        linter.write_project(folder, files, "-rdc=true")
        linter.report(folder, f"--cache-dir={cache}")
        kept = report_after(change, folder, cache)
        assert linter.checks(kept) == checks and not kept["gaps"], (name, kept)


def check_lessons(lessons, cache):
    """Other options need a new verdict, and no new run of a kernel."""
    linter.report(lessons, f"--cache-dir={cache}", "--min-ways=3", *LESSONS)
    before = inodes_in(cache)
    kept = linter.report(lessons, f"--cache-dir={cache}", "--map", *LESSONS)
    assert kept == linter.report(lessons, "--no-cache", "--map", *LESSONS)
    after = inodes_in(cache)
    stored_again = [entry for entry in before if after[entry] != before[entry]]
    # The outlines are stored again while the files are new.
    assert len(stored_again) <= 1 and len(after) > len(before), stored_again


with tempfile.TemporaryDirectory() as scratch:
    check_edits(Path(scratch, "project"), Path(scratch, "cache"))
    check_sliced(scratch)
    check_lessons(Path(sys.argv[1]), Path(scratch, "lessons"))
