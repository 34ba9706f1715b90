# RUN: %python %s %sarif
"""Coverage and gaps in each format and in the editor."""

import json
import sys
import tempfile
from pathlib import Path

import jsonschema
import linter
from lsp_client import Editor

SOURCE = """__constant__ int plain = 1;
#ifdef FAST
__constant__ int fast = 1;
#endif
__global__ void use(int *out) { *out = plain; }
"""
COVERAGE = {"symbols": 2, "checked": 1}


def output(folder, name, *options):
    result = linter.run(folder, f"--format={name}", *options, text=True)
    assert result.returncode == (2 if "--fail-on-gaps" in options else 0), result
    return result.stdout


def check_json(folder):
    report = linter.report(folder, "--checks=copy-size,capacity")
    (gap,) = report["gaps"]
    assert report["coverage"] == COVERAGE and "-DFAST" in gap["message"]
    assert (gap["kind"], gap["file"], gap["symbols"]) == ("inactive-code", "a.cu", ["fast"])
    assert gap["checks"] == ["capacity", "copy-size"]


def check_selection(folder):
    report = linter.report(folder, "b.cu")
    assert report["coverage"] == {"symbols": 0, "checked": 0} and not report["gaps"]


def check_sarif(folder):
    for options, levels in (([], []), (["--gaps"], ["note"]), (["--fail-on-gaps"], ["error"])):
        log = json.loads(output(folder, "sarif", *options))
        jsonschema.validate(log, json.loads(Path(sys.argv[1]).read_text()))
        (run,) = log["runs"]
        (notification,) = run["invocations"][0]["toolExecutionNotifications"]
        assert notification["associatedRule"]["id"] == "inactive-code"
        assert run["properties"]["coverage"] == COVERAGE
        assert [result["level"] for result in run["results"]] == levels
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            assert rule["id"] == result["ruleId"] == "inactive-code"


def check_github(folder):
    assert output(folder, "github") == ""
    gap, coverage = output(folder, "github", "--gaps").splitlines()
    assert gap.startswith("::notice file=a.cu,") and "title=cuconst-inactive-code::" in gap
    assert coverage == "::notice title=cuconst-lint::1 of 2 constant symbols fully checked"
    assert output(folder, "github", "--fail-on-gaps").startswith("::error file=a.cu,")


def check_gitlab(folder):
    assert json.loads(output(folder, "gitlab")) == []
    (issue,) = json.loads(output(folder, "gitlab", "--gaps"))
    assert (issue["check_name"], issue["severity"]) == ("inactive-code", "info")


def check_html(folder):
    page = output(folder, "html")
    assert "<b>1 of 2</b> symbols fully checked" in page and "-DFAST" in page


def check_editor(folder):
    editor = Editor(folder).start()
    editor.type("a.cu", SOURCE)
    (gap,) = editor.diagnostics("a.cu")
    assert (gap["code"], gap["severity"]) == ("inactive-code", 4)
    (action,) = editor.actions("a.cu", gap["range"]["start"]["line"])
    assert action["title"].startswith("Add NOLINT(cuconst-inactive-code)")
    editor.stop()


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    linter.write_project(folder, {"a.cu": SOURCE, "b.cu": "int other;"})
    check_json(folder)
    check_selection(folder)
    check_sarif(folder)
    check_github(folder)
    check_gitlab(folder)
    check_html(folder)
    check_editor(folder)
