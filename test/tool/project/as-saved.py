# RUN: %python %s
"""Sources, databases, configurations and baselines, as editors and other systems save them."""

import json
import os
import tempfile
from pathlib import Path

import linter

SOURCE = """void early(int *v) { cudaMemcpyToSymbol("c", v, 4); } // café
#include "symbol.h"
void known(int *v) { cudaMemcpyToSymbol(&c, v, 4); }
void fresh(int *v) { cudaMemcpyToSymbol(c, v, 40); }
void hidden(int *v) { cudaMemcpyToSymbol(&c, v, 8); } // NOLINT(copy-size, symbol-argument)
"""
CONFIG = "# ours\nseverities:\n  copy-size: warning\nextra-flags:\n  - -DSIZE=4\n"
ENTRY = {"file": "a.cu", "check": "symbol-argument", "symbol": "c"}
BASELINE = {"version": 1, "findings": [ENTRY | {"code": SOURCE.splitlines()[2].replace(" ", "")}]}


def lint(scratch, name, save, save_source=None, link=False):
    folder = Path(scratch, name)
    linter.write_project(
        folder,
        {
            "a.cu": (save_source or save)(SOURCE),
            "inc/symbol.h": (save_source or save)("__constant__ int c[SIZE];\n"),
            "flags.rsp": save("-Iinc\n"),
            ".cuconst-lint.yaml": save(CONFIG),
            "baseline.json": save(json.dumps(BASELINE, indent=1)),
        },
    )
    if link:
        Path(scratch, "link").symlink_to(folder)
        folder = Path(scratch, "link")
    database = json.dumps(
        [linter.entry(folder / "a.cu", "@flags.rsp")], indent=1, ensure_ascii=False
    )
    is_raw = not name.isprintable()
    (folder / "compile_commands.json").write_bytes(
        os.fsencode(database) if is_raw else save(database)
    )
    report = linter.report(folder, "--baseline=baseline.json")
    for finding in report["findings"]:
        del finding["fix"]
    return report


with tempfile.TemporaryDirectory() as scratch:
    clean = lint(scratch, "clean", str.encode)
    assert linter.checks(clean) == ["string-symbol", "copy-size"], clean
    for arguments in [
        ("bom", lambda text: text.encode("utf-8-sig")),
        ("crlf", lambda text: text.replace("\n", "\r\n").encode()),
        ("cr", lambda text: text.replace("\n", "\r").encode(), str.encode),
        ("latin-1", lambda text: text.encode("latin-1")),
        ("utf-16", lambda text: text.encode("utf-16"), str.encode),
        ("indented", lambda text: text.replace("\n  ", "\n      ").rstrip().encode()),
        ("tabs", lambda text: text.replace("\n  ", "\n\t").encode()),
        ("with space, é & 100%", str.encode),
        (os.fsdecode(b"caf\xe9"), str.encode),
        ("linked", str.encode, None, True),
    ]:
        assert lint(scratch, *arguments) == clean, arguments[0]
