# RUN: %python %s
"""--run injects the recorder into a program, checks what it did, and explains a run that failed."""

import json
import tempfile
from pathlib import Path

import linter

SOURCE = """bool isWanted();
__constant__ int table[2];
__global__ void read(int *out) { *out = table[1]; }
__global__ void clear(int *out) { *out = 0; }
int main() {
  int values[2] = {1, 2};
  if (isWanted()) cudaMemcpyToSymbol(table, values, sizeof values);
  read<<<1, 1>>>(nullptr);
}
"""


def run(*command):
    result = linter.run(root, "--format=json", "--run", *command, text=True)
    report = json.loads(result.stdout)
    assert report["coverage"]["checked"] == 0
    assert all(finding["observed"] for finding in report["findings"])
    return result.returncode, linter.checks(report), result.stderr


def play(words):
    return run("cuda-stand-in", *words.split())


with tempfile.TemporaryDirectory(prefix="a b") as root:
    linter.write_project(root, {"main.cu": SOURCE})

    status, found, said = play("first second 1 _Z4gemmv _Z5clearPi")
    assert (status, found) == (0, []), said
    assert "the program's own output" in said
    assert "without a fault, which proves nothing of other runs: table" in said
    assert "1 kernel whose source was not analysed: gemm" in said

    # A number is so many launches. 10,000 fill more than two parts.
    assert play("second 10000")[:2] == (0, [])
    for words, check in {
        "1 second": "upload-order",
        "first 1": "partial-upload",
        "second reset 1": "upload-order",
        "second 10000 reset 1": "upload-order",
        "first 1 kill": "partial-upload",
    }.items():
        assert play(words)[:2] == (1, [check]), words
    assert run("sh", "-c", "cuda-stand-in second 1; cuda-stand-in first 1")[1] == ["partial-upload"]

    for words, cause in {
        "second 1 kill": "ended by a signal",
        "second 1 fail": "failed with exit status 3",
        "refuse": "CUPTI refused",
        "": "made no CUDA call",
    }.items():
        status, found, said = play(words)
        assert (status, found) == (2, []) and cause in said, said
    missing = linter.run(root, "--run", "./absent", text=True)
    assert missing.returncode == 2 and "cannot run ./absent: No such file" in missing.stderr

    faulty = ["--run", "cuda-stand-in", "first", "1"]
    linter.run(root, "--write-baseline=baseline.json", *faulty)
    assert linter.run(root, "--baseline=baseline.json", *faulty).returncode == 0

    # An initialiser decides what a kernel reads, as an upload does.
    guarded = SOURCE.replace("*out = table[1];", "if (isOn) *out = table[1];")
    guarded = guarded.replace("bool isWanted();", "bool isWanted(); __constant__ int isOn = 0;")
    Path(root, "main.cu").write_text(
        guarded + "void on(int one) { cudaMemcpyToSymbol(isOn, &one, 4); }"
    )
    assert linter.run(root, "--run", "cuda-stand-in", "1").returncode == 0

    Path(root, ".cuconst-lint.yaml").write_text("run: [touch, started]\n")
    assert linter.run(root).returncode == 2 and not Path(root, "started").exists()
