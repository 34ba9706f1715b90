# RUN: %python %s
"""The map gives each symbol's answers, and an `unproven` gap names its question."""

import tempfile
from pathlib import Path

import linter

SOURCE = """__constant__ float fine, late, open[4];
__global__ void use(float *o) { *o = fine + late + open[0]; }
int main(int count, char **) {
  const float values[4] = {};
  cudaMemcpyToSymbol(fine, values, sizeof fine);
  cudaMemcpyToSymbol(open, values, count * sizeof(float));
  use<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(late, values, sizeof late);
}
"""
HOLDS = dict.fromkeys(["calls", "set", "fresh", "ordered", "bounds", "cost"], "holds")

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    (folder / "main.cu").write_text(SOURCE)
    linter.write_database(folder, [linter.entry(folder / "main.cu")])
    report = linter.report(folder, "--no-cache", "--map")
    assert {symbol["name"]: symbol["answers"] for symbol in report["symbols"]} == {
        "fine": HOLDS,
        "late": HOLDS | {"set": "fault"},
        "open": HOLDS | {"calls": "unknown"},
    }, report["symbols"]
    [gap] = report["gaps"]
    assert (gap["kind"], gap["line"]) == ("unproven", 6), gap
    assert gap["message"].startswith("'calls' is unproven"), gap

    report = linter.report(folder, "--no-cache", "--map", "--checks=-stale-upload")
    assert all(symbol["answers"]["fresh"] == "unknown" for symbol in report["symbols"])
    assert [symbol["name"] for symbol in report["symbols"] if not symbol["checked"]] == ["open"]

    explained = linter.run(folder, "--explain", "unproven")
    assert b"NOLINT(unproven)" in explained.stdout, explained
