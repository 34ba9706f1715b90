"""Measures which of the calls in waits/calls.def wait for a kernel on another stream."""

from pathlib import Path
from typing import Any

from gpu import output_of
from lessons import HERE, digest

FOLDER = HERE / "waits"


def sources_digest() -> str:
    return digest(list(FOLDER.iterdir()))


def measure(scratch: Path) -> dict[str, Any]:
    program = str(scratch / "waits")
    libraries = ["-lcuda", "-lcublas", "-lcufft"]
    output_of(["nvcc", "-arch=native", "measure.cu", *libraries, "-o", program], FOLDER)
    calls = []
    for line in output_of([program], FOLDER).splitlines():
        before, call, status, blocking, non_blocking = line.split("\t")
        if status != "0":
            raise RuntimeError(f"{call} failed with status {status}")
        calls.append(
            {"before": before, "call": call, "blocking": blocking, "non-blocking": non_blocking}
        )
    return {"sha256": sources_digest(), "calls": calls}
