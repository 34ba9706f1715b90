# RUN: %python %s
"""A small library goes with the large one that includes it, unless it uses CUDA.

No library is set apart while the unit has it reset or choose the device.
"""

import tempfile
from pathlib import Path

import linter

SOURCE = """#include <large.hpp>
#include <tidy.h>
__constant__ int table[Cells];
__global__ void read(int *o) { *o = table[0]; }
int main() {
  int values[Cells] = {};
  cudaMemcpyToSymbol(table, values, sizeof values);
  tidyUp();
  read<<<1, 1>>>(nullptr);
}
"""
LARGE = "#include <small.h>\n" + "// filler\n" * 120_000


def lint(place, tidying="", more=None):
    """The folders that are read as the system's, and the checks that fire."""
    files = {
        "a.cu": SOURCE,
        f"{place}/large/large.hpp": LARGE,
        f"{place}/small/small.h": "#include <tiny.h>\n",
        f"{place}/small/tidy.h": f"inline void tidyUp() {{ {tidying} }}\n",
        f"{place}/tiny/tiny.h": "enum { Cells = 4 };\n",
    }
    names = ["tiny", "small", "large"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        flags = [f"-I{place}/{name}" for name in names]
        linter.write_project(folder, files | (more or {}), *flags)
        said = linter.run(folder, "--verbose", "--no-cache", text=True).stderr
        system = {name for name in names if f"-isystem {folder}/{place}/{name}" in said}
        return system, linter.checks(linter.report(folder, "--no-cache"))


assert lint("third_party") == ({"large", "small", "tiny"}, [])
assert lint("third_party", "cudaDeviceReset();") == ({"large"}, ["upload-order"])
assert lint("env", more={"env/conda-meta/history": ""}) == ({"large", "small", "tiny"}, [])
assert lint("own") == (set(), [])

# The library's own wrapper, and one in a header that it is the first to include.
RESET = "inline void letGo() { cudaDeviceReset(); }\n#define LET_GO() letGo()\n"
for header, text in ("large/large.hpp", LARGE), ("tiny/tiny.h", "enum { Cells = 4 };\n"):
    wrapping = {f"third_party/{header}": text + RESET + "inline void finish() { LET_GO(); }\n"}
    assert lint("third_party", "finish();", wrapping) == (set(), ["upload-order"])
    system, found = lint("third_party", "", wrapping)
    assert "large" in system
    assert not found
