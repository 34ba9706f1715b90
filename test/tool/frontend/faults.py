# RUN: %python %s
"""A unit that crashes, hangs or does not parse is named, and the others are still reported."""

import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import linter

SYMBOL = "__constant__ int c;\n"
GOOD = SYMBOL + "void upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); }\n"


def statuses(report):
    return {file["file"]: (file["status"], file["reason"]) for file in report["files"]}


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def children_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


with tempfile.TemporaryDirectory() as scratch:
    files = {"good.cu": GOOD, "crash.cu": SYMBOL + "#pragma clang __debug crash\n"}
    files["deep.cu"] = SYMBOL + "int x = " + "!" * 3_000_000 + "1;\n"
    linter.write_project(scratch, files)
    report = linter.report(scratch, "--no-cache")
    assert linter.checks(report) == ["symbol-argument"], report
    for name in ("crash.cu", "deep.cu"):
        status, reason = statuses(report)[name]
        assert status == "failed" and "crashed" in reason, report

with tempfile.TemporaryDirectory() as scratch:
    # Nothing ever writes to this pipe.
    os.mkfifo(f"{scratch}/pipe.h")
    linter.write_project(scratch, {"hang.cu": '#include "pipe.h"\n'})
    report = linter.report(scratch, "--no-cache", "--timeout=1")
    assert statuses(report)["hang.cu"] == ("failed", "timed out after 1 s; raise --timeout"), report

    before = sorted(os.listdir(scratch))
    process = subprocess.Popen(
        ["cuconst-lint", "--cache-dir=cache"],
        cwd=scratch,
        env=os.environ | {"TMPDIR": scratch},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (workers := children_of(process)):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    for _ in range(6000):
        if not is_running(workers[0]):
            break
        time.sleep(0.01)
    assert not is_running(workers[0]), "a worker outlived the linter"
    assert sorted(os.listdir(scratch)) == before

with tempfile.TemporaryDirectory() as scratch:
    linter.write_project(scratch, {"a.cu": SYMBOL + "#include <absent.h>\n"})
    status = ("partial", "a.cu:2:10: 'absent.h' file not found")
    assert statuses(linter.report(scratch))["a.cu"] == status
    assert linter.run(scratch, "--strict").returncode == 2
