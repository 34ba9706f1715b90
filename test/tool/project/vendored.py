# RUN: %python %s
"""Of a tree with another large project in it, the far host sources are left out, and that is said."""

import tempfile
from pathlib import Path

import linter

with tempfile.TemporaryDirectory() as folder:
    files = {f"vendor/lib/{number}.c": "" for number in range(3001)} | {
        "src/table.cu": "__constant__ int t[4];\nvoid upload(int *v, int n) { cudaMemcpyToSymbol(t, v, n); }\n",
        "app/main.cpp": "void upload(int *, int);\nint main() { int v[8] = {}; upload(v, 32); }\n",
    }
    linter.write_project(folder, files)
    Path(folder, "compile_commands.json").unlink()
    result = linter.run(folder, ".", text=True)
    assert "[copy-size]" in result.stdout, result
    assert "lie far from all CUDA code" in result.stderr and "2997 more" in result.stderr, result
