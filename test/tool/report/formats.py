# RUN: %python %s %sarif
"""Every format, on a file whose name and text would break a careless one."""

import json
import os
import pty
import re
import subprocess
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import linter

NAME = 'a\n::b, 5% <i>"é".cu'
SOURCE = b"""__constant__ int c[64];
void f(int *v) { /* \xc3\xa9 */ cudaMemcpyToSymbol(&c, v, 4); } // <script>\x1b[2J\xff
void g(int *v) { cudaMemcpyToSymbol("<b>%0A\\n::error::[x](1)\\x1b\\xff", v, 4); }
void h(int *v) {
  cudaMemcpyToSymbol(c, v, 400);
  cudaMemcpyToSymbol(c, v, 400);
}
__global__ void use(int *o) { *o = c[threadIdx.x / 4]; }
"""


def output(folder, name):
    result = linter.run(folder, f"--format={name}")
    assert result.returncode == 2 and b"\x1b" not in result.stdout + result.stderr, result
    return result.stdout.decode()


def check_sarif(folder):
    log = json.loads(output(folder, "sarif"))
    jsonschema.validate(log, json.loads(Path(sys.argv[1]).read_text()))
    (run,) = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert all(
        rule["help"]["text"] and len(rule["fullDescription"]["text"]) <= 1024 for rule in rules
    )
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    first, second, third = run["results"][:3]
    place = first["locations"][0]["physicalLocation"]
    assert unquote(place["artifactLocation"]["uri"]) == NAME
    assert (
        place["region"]["startColumn"]
        == SOURCE.splitlines()[1].decode(errors="replace").index("&") + 1
    )
    assert (
        first["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"] == "c"
    )
    assert r"\[x\](1)" in second["message"]["text"]
    assert f"]({third['relatedLocations'][0]['id']})" in third["message"]["text"]
    (notification,) = run["invocations"][0]["toolExecutionNotifications"]
    assert "gone.cu" in notification["message"]["text"]


def check_github(folder):
    lines = output(folder, "github").splitlines()
    command = re.compile(r"::(error|warning) file=([^,:]*),line=\d+,col=\d+,title=[a-z-]+::.*")
    assert [unquote(command.fullmatch(line)[2]) for line in lines] == [NAME] * 5 + ["gone.cu"]
    assert "<b>%250A" in lines[1]


def check_gitlab(folder):
    def fingerprints():
        issues = json.loads(output(folder, "gitlab"))
        assert issues[0]["location"]["path"] == NAME and issues[0]["severity"] == "critical"
        return {issue["fingerprint"] for issue in issues}

    before = fingerprints()
    (folder / NAME).write_bytes(b"\n\n" + SOURCE)
    assert len(before) == 6 and fingerprints() == before


def check_html(folder):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed(output(folder, "html"))
    assert not {"script", "i", "src"} & set(tags)
    assert tags.count("line") == 32 and "<script><U+001B>[2J<FF>" in "".join(texts)


def on_terminal(folder, **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    subprocess.run(
        ["cuconst-lint", "--checks=string-symbol"],
        cwd=folder,
        stdout=theirs,
        env=environment,
        check=False,
    )
    return os.read(ours, 1 << 16)


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    linter.write_project(folder, {NAME: SOURCE, "gone.cu": ""})
    (folder / "gone.cu").unlink()
    assert {finding["file"] for finding in linter.report(folder)["findings"]} == {NAME}
    assert "\n::" not in output(folder, "text")
    assert b"\x1b[" in on_terminal(folder) and b"\x1b[" not in on_terminal(folder, NO_COLOR="1")
    for check in (check_sarif, check_github, check_html, check_gitlab):
        check(folder)
