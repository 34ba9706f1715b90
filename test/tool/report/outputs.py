# RUN: %python %s
"""No option overwrites a source or an input, and outputs are written through links and devices."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import linter

FAULT = "__constant__ int c;\nvoid set(int v) { cudaMemcpyToSymbol(&c, &v, sizeof v); }\n"
OPTIONS = ("--output", "--write-baseline", "--export-fixes", "--export-database")


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def inputs_are_refused(folder):
    files = {"a.cu": '#include "table"\n' + FAULT, "table": "//", "flags.rsp": "-DA", "old.h": "//"}
    files |= {".cuconst-lint.yaml": "baseline: known.json\n", "CMakeLists.txt": "#"}
    files["known.json"] = '{"version": 1, "findings": []}'
    linter.write_project(folder, files, "--options-file", "flags.rsp")
    (folder / "soft").symlink_to("a.cu")
    os.link(folder / "compile_commands.json", folder / "hard")
    before = contents_of(folder)
    for option in OPTIONS:
        for name in [*files, "compile_commands.json", "soft", "hard"]:
            if (option, name) == ("--write-baseline", "known.json"):
                continue
            result = linter.run(folder, option, name)
            assert result.returncode == 2, (option, name, result)
            assert f"{option} would overwrite {name}".encode() in result.stderr, result
            assert contents_of(folder) == before, (option, name)
    result = linter.run(folder, "--output", "x", "--export-fixes", "./x")
    assert b"both write" in result.stderr and contents_of(folder) == before, result


def earlier_outputs_are_replaced(folder):
    linter.write_project(folder, {"a.cu": FAULT})
    for option in OPTIONS * 2:
        result = linter.run(folder, option, option.strip("-"))
        assert result.returncode in (0, 1), result


def streams_are_appended_to(folder):
    linter.write_project(folder, {"a.cu": FAULT})
    for target, redirection in (("stdout", ">>"), ("stderr", ">/dev/null 2>>"), ("fd/7", "7>>")):
        (folder / "log").write_text("earlier\n")
        command = f"cuconst-lint --format json --output /dev/{target} {redirection}log"
        subprocess.run(command, shell=True, cwd=folder, capture_output=True, check=False)
        first, rest = (folder / "log").read_text().split("\n", 1)
        report, _ = json.JSONDecoder().raw_decode(rest[rest.index("{") :])
        assert first == "earlier" and linter.checks(report) == ["symbol-argument"], target


def links_are_kept(folder):
    linter.write_project(folder, {"a.cu": FAULT})
    os.link(folder / "a.cu", folder / "twin")
    (folder / "report").symlink_to("not-there-yet")
    linter.run(folder, "--fix", "--output", "report")
    assert (folder / "twin").read_text() == FAULT.replace("&c", "c")
    assert (folder / "twin").samefile(folder / "a.cu")
    assert "symbol-argument" in (folder / "not-there-yet").read_text()
    assert not list(folder.glob("*.tmp"))


def fixes_stay_in_the_project(folder):
    files = {"app/src/a.cu": '#include "own.h"\n#include "other.h"\n', "app/include/own.h": FAULT}
    files["other/other.h"] = FAULT.replace("int c", "int d").replace("&c", "&d").replace("set", "g")
    linter.write_project(folder, files)
    result = linter.run(folder / "app", "src", "--fix", "--", "-Iinclude", "-I../other")
    assert b"outside the project" in result.stderr, result
    assert (folder / "other/other.h").read_text() == files["other/other.h"]
    assert "&c" not in (folder / "app/include/own.h").read_text()


def conflicted_baseline_is_renewed(folder):
    side = '{"version": 1, "findings": []}\n'
    files = {"a.cu": FAULT, ".cuconst-lint.yaml": "baseline: b.json\n"}
    linter.write_project(folder, files | {"b.json": f"<<<<<<< a\n{side}=======\n{side}>>>>>>> b\n"})
    assert b"merge conflicts" in linter.run(folder).stderr
    assert linter.run(folder, "--write-baseline", "b.json").returncode == 0
    assert linter.run(folder).returncode == 0


for test in (
    inputs_are_refused,
    earlier_outputs_are_replaced,
    streams_are_appended_to,
    links_are_kept,
    fixes_stay_in_the_project,
    conflicted_baseline_is_renewed,
):
    with tempfile.TemporaryDirectory() as scratch:
        test(Path(scratch).resolve())
