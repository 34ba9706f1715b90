"""Counts the ways of each kernel in ways/kernels.cu with Nsight Compute, and times them."""

import csv
from pathlib import Path
from typing import Any

from gpu import output_of
from lessons import HERE, digest

FOLDER = HERE / "ways"


def sources_digest() -> str:
    return digest(list(FOLDER.iterdir()))


def measure_ways(scratch: Path) -> dict[str, float]:
    """The worst warp's ways, by the method that ways/harness.cuh describes."""
    program = str(scratch / "kernels")
    output_of(["nvcc", "-arch=native", "-DMEASURE", "kernels.cu", "-o", program], FOLDER)
    launches = [line.split() for line in output_of([program], FOLDER).splitlines()]
    profile = output_of(["ncu", "--csv", "--metrics", "idc__requests.sum", program], FOLDER)
    rows = csv.DictReader(line for line in profile.splitlines() if line.startswith('"'))
    requests = [float(row["Metric Value"].replace(",", "")) for row in rows]
    ways: dict[str, float] = {}
    twin = 0.0
    for (name, warp, reads), count in zip(launches, requests, strict=True):
        if warp == "-1":
            twin = count
        elif int(reads):
            ways[name] = max(ways.get(name, 0), 1 + (count - twin) / int(reads))
    return ways


def measure(scratch: Path) -> dict[str, Any]:
    timing = str(scratch / "timing")
    output_of(["nvcc", "-arch=native", "timing.cu", "-o", timing], FOLDER)
    times = [line.split() for line in output_of([timing], FOLDER).splitlines()]
    return {
        "sha256": sources_digest(),
        "kernels": measure_ways(scratch),
        "milliseconds": {
            "constant": [float(row[0]) for row in times],
            "global": [float(row[1]) for row in times],
        },
    }
