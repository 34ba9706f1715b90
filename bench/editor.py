#!/usr/bin/env python3
"""Times how soon `cuconst-lint --lsp` answers an edit, and watches its memory over many edits."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generate import unit, write_project

sys.path.append(str(Path(__file__).resolve().parents[1] / "test/support"))
from lsp_client import Editor

EDITED = "unit1.cu"


def cold_seconds(linter: str, project: Path) -> float:
    command = [linter, "--no-cache", EDITED, "--", "-std=c++17", "-arch=sm_90"]
    start = time.perf_counter()
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    return time.perf_counter() - start


def resident_kilobytes(process: int) -> int:
    found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1])


def edit_seconds(editor: Editor, number: int) -> float:
    """No two texts are alike, so none comes from the cache. Every other one has a mistake."""
    is_wrong = number % 2 == 1
    text = unit(1).replace("float sum = 0;", f"float sum = {number};")
    start = time.perf_counter()
    editor.type(EDITED, text.replace("Symbol(taps", "Symbol(&taps") if is_wrong else text)
    codes = editor.codes(EDITED)
    seconds = time.perf_counter() - start
    if ("symbol-argument" in codes) != is_wrong:
        raise SystemExit(f"edit {number} was answered with {codes}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linter")
    parser.add_argument("--units", type=int, default=20)
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    linter = str(Path(options.linter).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        sources = [unit(number) for number in range(options.units)]
        project = write_project(Path(scratch, "project").resolve(), sources)
        cold = statistics.median(cold_seconds(linter, project) for _ in range(5))
        editor = Editor(project, f"--cache-dir={scratch}/cache", program=linter).start()
        edit_seconds(editor, 0)
        times, memory = [], []
        for number in range(1, options.edits + 1):
            times.append(edit_seconds(editor, number))
            memory.append(resident_kilobytes(editor.process.pid))
        editor.stop()
    tenth = max(len(times) // 10, 1)
    typical = statistics.median(times)
    print(f"a cold run on the unit: {cold * 1000:.0f} ms")
    print(
        f"an edit, median of {len(times)}: {typical * 1000:.0f} ms, {cold / typical:.1f} times less"
    )
    print(f"  the first tenth: {statistics.median(times[:tenth]) * 1000:.0f} ms")
    print(f"  the last tenth: {statistics.median(times[-tenth:]) * 1000:.0f} ms")
    print(f"the server's memory: {memory[tenth - 1]} kB after a tenth, {memory[-1]} kB at the end")


if __name__ == "__main__":
    main()
