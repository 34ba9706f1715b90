"""Runs the linter for the tests that are written in Python."""

import json
import subprocess
from pathlib import Path


def run(folder, *options, **more):
    command = ["cuconst-lint", *map(str, options)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False, **more)


def report(folder, *options):
    result = run(folder, "--format=json", *options)
    assert result.stdout, result.stderr.decode()
    parsed = json.loads(result.stdout)
    failed = any(file["status"] == "failed" for file in parsed["files"])
    assert result.returncode == (2 if failed else 1 if parsed["findings"] else 0), result
    return parsed


def entry(source, *flags, target="app"):
    output = f"CMakeFiles/{target}.dir/{source.name}.o"
    arguments = ["nvcc", *flags, "-c", source.name, "-o", output]
    return {"directory": str(source.parent), "file": source.name, "arguments": arguments}


def write_database(folder, entries):
    Path(folder, "compile_commands.json").write_text(json.dumps(entries))


def write_project(folder, files, *flags):
    folder = Path(folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    write_database(folder, [entry(folder / name, *flags) for name in files if name.endswith(".cu")])


def checks(parsed):
    return [finding["check"] for finding in parsed["findings"]]


def is_all_analysed(report):
    """A file that holds a kernel in a string is two units, of which the outer may be skipped."""
    analysed = {file["file"] for file in report["files"] if file["status"] == "analysed"}
    return all(
        file["file"] in analysed and file["status"] in ("analysed", "skipped")
        for file in report["files"]
    )
