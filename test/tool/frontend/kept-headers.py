# RUN: %python %s
"""A library's headers are read once, through -I or -isystem, and again only when they change."""

import tempfile
import time
from pathlib import Path

import linter

SOURCE = """#include <large.hpp>
__constant__ int table[Cells];
void upload(int *v) { cudaMemcpyToSymbol(table, v, BYTES); }
"""
PADDING = "// filler\n" * 120_000

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    cache = folder / "cache"
    header = folder / "third_party/large.hpp"

    def checks(size):
        (folder / "a.cu").write_text(SOURCE.replace("BYTES", str(size)))
        return linter.checks(linter.report(folder, "--cache-dir", cache))

    def kept():
        return {entry.stat().st_ino for entry in cache.iterdir() if entry.stat().st_size > 1 << 20}

    files = {
        "a.cu": SOURCE,
        "third_party/large.hpp": "#pragma once\nenum { Cells = 4 };\n" + PADDING,
    }
    linter.write_project(folder, files, "-Ithird_party")
    # The cache trusts no file that is newer than this.
    time.sleep(3)
    assert checks(16) == []
    first = kept()
    assert first
    assert checks(20) == ["copy-size"]
    assert kept() == first

    header.write_text(header.read_text().replace("= 4", "= 8"))
    assert checks(24) == []
    assert checks(36) == ["copy-size"]

    # With a symbol in it, it is the user's code.
    header.write_text(
        header.read_text()
        + "__constant__ int c;\ninline void f() { cudaMemcpyToSymbol(&c, &c, 4); }\n"
    )
    assert "symbol-argument" in checks(32)
