"""verify.py FILE [OPTION...]: compares the linter's findings with the marks in a test.

`// finds CHECK` marks a line, and `// finds CHECK 8` or `... 1..32` also gives the ways. Any other
finding fails the test, as does a parse error in a file without a `// partial` line.

`// gap KIND` marks a gap, and any other gap fails the test too. Where the test has a
file of its name in Inputs/pinned, that holds the column, severity and message of each finding; set
CUCONST_REPIN=1 to write it anew.

A test may hold several files, each after a `//--- PATH` line. Each folder is then a program. A
`// flags: ...` line gives a file's nvcc flags. The result must be the same without shortcuts,
and with a pass for each side.
"""

import difflib
import os
import re
import sys
import tempfile
from pathlib import Path

import linter

# Two such units make the linter share these headers among all units.
NEIGHBOUR = """#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>
__constant__ int unread; // NOLINT(unused-constant)
"""


def unpack(test, folder):
    parts = re.split(r"^//--- (\S+)\n", test.read_text(), flags=re.MULTILINE)
    files = dict(zip(parts[1::2], parts[2::2], strict=True)) or {test.name: parts[0]}
    files |= {"neighbours/a.cu": NEIGHBOUR, "neighbours/b.cu": NEIGHBOUR}
    entries = []
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        flags = re.search(r"^// flags: (.*)", text, re.MULTILINE)
        if path.suffix in (".cu", ".cpp", ".c"):
            entries.append(linter.entry(path, *(flags[1].split() if flags else [])))
    linter.write_database(folder, entries)
    return files


def marks_of(files):
    return sorted(
        (name, number, check, ways)
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        for check, ways in re.findall(r"// finds ([a-z-]+) ?([\d.]*)", line)
    )


def mark_of(finding):
    low, high = finding.get("ways", {"min": "", "max": ""}).values()
    ways = f"{high}" if low == high else f"{low}..{high}"
    return finding["file"], finding["line"], finding["check"], ways


def gap_problems(files, report):
    expected = {
        (name, number, kind)
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        for kind in re.findall(r"// gap ([a-z-]+)", line)
    }
    found = {(gap["file"], gap["line"], gap["kind"]) for gap in report["gaps"]}
    return [f"surplus gap: {gap}" for gap in sorted(found - expected)] + [
        f"missing gap: {gap}" for gap in sorted(expected - found)
    ]


def pin_problems(test, report):
    pinned = test.parent / "Inputs" / "pinned" / f"{test.stem}.txt"
    lines = [
        "{file}:{line}:{column}: {severity}: {message}\n".format(**finding)
        for finding in report["findings"]
    ]
    if os.environ.get("CUCONST_REPIN"):
        pinned.parent.mkdir(parents=True, exist_ok=True)
        pinned.write_text("".join(lines))
    if not pinned.exists():
        return []
    wanted = pinned.read_text().splitlines(keepends=True)
    return [line.rstrip() for line in difflib.unified_diff(wanted, lines, "pinned", "found", n=0)]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        files = unpack(Path(sys.argv[1]), folder)
        report = linter.report(folder, "--no-cache", *sys.argv[2:])
        expected = marks_of(files)
        problems = [
            f"surplus: {mark_of(finding)} {finding['message']}"
            for finding in report["findings"]
            if mark_of(finding) not in expected
        ]
        found = sorted(map(mark_of, report["findings"]))
        problems += [f"missing: {mark}" for mark in expected if mark not in found]
        for file in report["files"]:
            is_partial = "// partial" in files[file["file"]]
            if file["status"] not in (["partial"] if is_partial else ["analysed", "skipped"]):
                problems.append(f"status: {file}")
        problems += gap_problems(files, report) + pin_problems(Path(sys.argv[1]), report)
        if not problems and found != expected:
            problems.append(f"repeated findings: {found}")
        if report != linter.report(folder, "--no-shortcuts", *sys.argv[2:]):
            problems.append("the result differs without shortcuts")
        (folder / "two-passes.h").write_text("#ifdef __CUDA_ARCH__\n#endif\n")
        forced = ["--no-cache", *sys.argv[2:], "--", "-include", folder / "two-passes.h"]
        if report != linter.report(folder, *forced):
            problems.append("the result differs after a test of __CUDA_ARCH__")
    if not expected:
        problems.append("the test has no mark")
    sys.exit("\n".join(problems) or None)


main()
