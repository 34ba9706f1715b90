# RUN: %python %s
"""The cache saves work, and never changes a result."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import linter

UNIT = """#include "size.h"
static __constant__ int c[SIZE];
static void upload(int *v) { cudaMemcpyToSymbol(c, v, 16); }
"""
FLAGS = ("-Ifirst", "-Isecond")


def lint(folder, cache, *options):
    """Gives the number of findings, and of units that came from the cache."""
    result = linter.run(folder, f"--cache-dir={cache}", "--verbose", *options)
    assert result.returncode < 2, result
    cached = re.search(rb"\((\d+) from the cache", result.stderr)
    return result.stdout.count(b"[copy-size]"), int(cached[1]) if cached else 0


def main(root):
    folder, cache = root / "project", root / "cache"
    files = {f"unit{number}.cu": UNIT for number in range(4)}
    linter.write_project(folder, files | {"second/size.h": "#define SIZE 2\n"}, *FLAGS)
    assert lint(folder, cache) == (4, 0)
    assert lint(folder, cache) == (4, 4)
    assert lint(folder, cache, "--checks=capacity") == (0, 4)
    whole = linter.report(folder, "--no-cache", "-j1")
    assert linter.report(folder, f"--cache-dir={cache}", "-j8") == whole

    moved = root / "moved elsewhere"
    folder = folder.rename(moved)
    linter.write_project(folder, files, *FLAGS)
    assert lint(folder, cache) == (4, 4)
    assert linter.report(folder, f"--cache-dir={cache}") == whole

    (folder / "unit0.cu").write_text(UNIT.replace("16); }", "16); } // NOLINT"))
    assert lint(folder, cache) == (3, 3)
    (folder / "unit0.cu").write_text(UNIT)
    (folder / "second/size.h").write_text("#define SIZE 4\n")
    assert lint(folder, cache) == (0, 0)
    linter.write_project(folder, files | {"first/size.h": "#define SIZE 2\n"}, *FLAGS)
    assert lint(folder, cache) == (4, 0), "a new header hides the old one"
    assert lint(folder, cache, "--", "-DOTHER") == (4, 0)

    for damage in (lambda old: old[: len(old) // 2], lambda old: old[:-1] + b"?", lambda _: b""):
        for entry in cache.iterdir():
            entry.write_bytes(damage(entry.read_bytes()))
        assert lint(folder, cache) == (4, 0)
    assert lint(folder, folder / "unit0.cu" / "unwritable") == (4, 0)
    command = ["cuconst-lint", f"--cache-dir={root}/full"]
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "-", *command]
    full = subprocess.run(limited, cwd=folder, capture_output=True, check=False)
    assert full.stdout.count(b"[copy-size]") == 4 and b"without the cache" in full.stderr, full
    assert not list((root / "full").glob("llvmcache-*"))

    command = ["cuconst-lint", f"--cache-dir={root}/busy"]
    runs = [subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) for _ in range(2)]
    assert [run.communicate()[0].count(b"[copy-size]") for run in runs] == [4, 4]
    assert lint(folder, root / "busy") == (4, 4)

    for shard in (1, 2, 3):
        assert lint(folder, root / f"shard{shard}", f"--shard={shard}/3") == (0, 0)
    manual = (Path(__file__).parents[3] / "docs/performance.md").read_text()
    subprocess.run(re.search("mkdir merged.*", manual)[0], shell=True, cwd=root, check=True)
    assert lint(folder, root / "merged") == (4, 4)
    assert linter.report(folder, f"--cache-dir={root}/merged") == whole

    (cache / "llvmcache-left-by-a-kill.tmp").write_bytes(bytes(3 << 20))
    (cache / "not-ours").write_bytes(b"x")
    lint(folder, cache, "--cache-size=1", "--", "-DNEW")
    assert sum(entry.stat().st_size for entry in cache.glob("llvmcache-*")) <= 1 << 20
    assert (cache / "not-ours").exists()


def edit_unseen(root):
    """A skipped unit becomes relevant, and keeps its size and time."""
    folder, cache = root / "old", root / "old-cache"
    text = "__constant__ int c; void f(int *v) { cudaMemcpyToSymbol(c, v, 8); }\n"
    linter.write_project(folder, {"a.cu": " " * len(text)})
    # The times of a file that is newer than this are not trusted.
    time.sleep(3.1)
    assert lint(folder, cache) == (0, 0)
    assert len(list(cache.glob("llvmcache-*"))) > 0
    before = (folder / "a.cu").stat()
    (folder / "a.cu").write_text(text)
    os.utime(folder / "a.cu", ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(3.1)
    assert lint(folder, cache) == (1, 0)


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch).resolve())
    edit_unseen(Path(scratch).resolve())
