# RUN: %python %s %cuda12
"""A toolkit need not be whole, and host units are read with the one that their database names."""

import sys
import tempfile
from pathlib import Path

import linter

headers = next(Path(sys.argv[1]).glob("**/cuda_runtime.h")).parent.resolve()
OLD = "#include <cuda_runtime.h>\n#if CUDART_VERSION >= 13000\n#error another toolkit\n#endif\n"

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    toolkit = folder / ".lean"
    (toolkit / "include").mkdir(parents=True)
    (toolkit / "bin").mkdir()
    (toolkit / "bin/nvcc").touch()
    for header in headers.iterdir():
        if not header.name.startswith("curand"):
            (toolkit / "include" / header.name).symlink_to(header)
    (folder / "a.cu").write_text(OLD + "__constant__ int c;\n")
    (folder / "b.cpp").write_text(OLD + 'void f(int *v) { cudaMemcpyToSymbol("c", v, 4); }\n')
    commands = {
        "a.cu": f"{toolkit}/bin/nvcc -c a.cu",
        "b.cpp": f"c++ -isystem {toolkit}/include -c b.cpp",
    }
    linter.write_database(
        folder, [{"directory": ".", "file": f, "command": c} for f, c in commands.items()]
    )
    report = linter.report(folder)
    assert [file["status"] for file in report["files"]] == ["analysed"] * 2, report
    assert linter.checks(report) == ["string-symbol"]
