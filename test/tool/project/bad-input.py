# RUN: %python %s
"""Bad input gives one message that names the cause, and exit status 2."""

import json
import tempfile
from pathlib import Path

import linter

DATABASE, CONFIG = "compile_commands.json", ".cuconst-lint.yaml"


def command(text, file="a.cu"):
    return json.dumps([{"directory": ".", "file": file, "command": text}])


CASES = [
    ({}, [], "found no compile_commands.json"),
    ({}, ["-p", "nowhere"], "cannot read nowhere"),
    ({}, ["nowhere.cu"], "nowhere.cu: no such file"),
    ({"notes.txt": ""}, ["notes.txt"], "not a CUDA, C or C++ source"),
    ({"host/a.cpp": ""}, ["host"], "found no CUDA unit in host"),
    ({DATABASE: command("nvcc"), "docs/a.md": ""}, ["docs"], "no unit reads anything in docs"),
    ({DATABASE: ""}, [], "is empty"),
    ({DATABASE: "[]"}, [], "lists no command"),
    ({DATABASE: "[{"}, [], "is not valid JSON"),
    ({DATABASE: "{}"}, [], "should be an array"),
    ({DATABASE: "[" * 100000}, [], "nested more than 64 levels"),
    ({DATABASE: '[{"directory": "."}]'}, [], 'entry 1 has no "file"'),
    ({DATABASE: '[{"directory": ".", "file": "a.cu"}]'}, [], 'neither a "command"'),
    ({DATABASE: command("nvcc -c b.cu", "b.cu")}, [], "b.cu: failed: cannot read b.cu"),
    ({DATABASE: command("nvcc @loop"), "loop": "@loop"}, [], "loop includes itself"),
    ({DATABASE: command("nvcc --options-file gone")}, [], "options file: cannot read gone"),
    ({"a.cu": "int x;".encode("utf-16")}, ["a.cu"], "it is UTF-16"),
    ({}, ["a.cu", "--cuda-path", "."], "no CUDA Toolkit at"),
    ({}, ["--frobnicate"], "unknown option '--frobnicate'"),
    ({}, ["--chekcs", "x"], "did you mean '--checks'"),
    ({}, ["--checks"], "--checks needs a value"),
    ({}, ["--checks=copy-sise"], "did you mean 'copy-size'"),
    ({}, ["--checks=-*"], "leaves no check"),
    ({}, ["--explain", "capacty"], "did you mean 'capacity'"),
    ({}, ["--format=jsn"], "did you mean 'json'"),
    ({}, ["-j", "many"], "whole number"),
    ({}, ["--min-ways=33"], "from 2 to 32"),
    ({}, ["--shard=3/2"], "K/N"),
    ({}, ["a.cu", "--output=no/such/report"], "cannot write no/such/report"),
    ({CONFIG: "\nmin_ways: 8"}, [], ".yaml:2: unknown key 'min_ways'; did you mean 'min-ways'"),
    ({CONFIG: "severities: {capacity: fatal}"}, [], "unknown severity 'fatal'"),
    ({CONFIG: "min-ways: 8\nmin-ways: 4"}, [], "given twice"),
    ({CONFIG: "exclude: [*.cu]"}, [], "in quotes"),
    ({CONFIG: "exclude: " + "[" * 100000}, [], ".yaml:1:"),
    ({CONFIG: "version: 2"}, [], "reads version 1"),
    ({}, ["a.cu", "--baseline=gone"], "cannot read gone"),
    ({"b": "[]"}, ["a.cu", "--baseline=b"], "is not a baseline"),
    ({"b": '{"version": 2}'}, ["a.cu", "--baseline=b"], "of version 2"),
]

for files, options, message in CASES:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        linter.write_project(folder, {"a.cu": "int x;"})
        (folder / DATABASE).unlink()
        for name, contents in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(
                contents if isinstance(contents, bytes) else contents.encode()
            )
        result = linter.run(folder, *options)
        assert result.returncode == 2 and message in result.stderr.decode(), (message, result)
