#!/usr/bin/env python3
"""Times cuconst-lint against clang-tidy with one cheap check, on the same units and jobs."""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from generate import large_unit, unit, write_project


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[str]) -> Cost:
    """The memory is the peak of the largest process."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
        if child.returncode == 2:
            messages.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{messages.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def typical(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
    )


@dataclass
class Bench:
    linter: str
    jobs: int
    runs: int
    scratch: Path

    def once(self, project: list[str], is_cold: bool) -> Cost:
        """`project` is its path, and any options that it needs."""
        cache = self.scratch / "cache"
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        return measure([self.linter, f"-j{self.jobs}", f"--cache-dir={cache}", *project])

    def lint(self, project: list[str], is_cold: bool, edited: Path | None = None) -> Cost:
        costs = []
        for run in range(self.runs):
            if edited:
                edited.write_text(f"{edited.read_text()}int edit{run};\n")
            costs.append(self.once(project, is_cold))
        return typical(costs)

    def tidy(self, project: list[str]) -> tuple[float, int]:
        """clang-tidy cannot read nvcc's commands, so it gets our translation of them."""
        database = self.scratch / "exported" / "compile_commands.json"
        measure([self.linter, f"--export-database={database}", *project])
        files = sorted({entry["file"] for entry in json.loads(database.read_text())})
        command = ["clang-tidy-22", "--config={Checks: '-*,misc-unused-alias-decls'}"]
        start = time.perf_counter()
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(lambda file: measure([*command, f"-p={database.parent}", file]), files))
        return time.perf_counter() - start, len(files)

    def compare(self, project: list[str], edited: Path | None = None) -> float:
        """Gives the cold ratio. The two take turns, as a shared machine's speed drifts."""
        rival, cold = [], []
        for _ in range(self.runs):
            seconds, units = self.tidy(project)
            rival.append(seconds)
            cold.append(self.once(project, True))
        tidy = statistics.median(rival)
        print(f"{project[0]}: {units} units, clang-tidy {tidy:.1f} s", flush=True)
        costs = {"cold": typical(cold), "nothing changed": self.lint(project, False)}
        if edited:
            costs["one unit edited"] = self.lint(project, False, edited)
        for work, cost in costs.items():
            ratio = tidy / cost.seconds
            print(f"  {work:16}{cost.seconds:8.3f} s {ratio:7.1f}x {cost.megabytes:5.0f} MB")
        return tidy / costs["cold"].seconds

    def scale(self, what: str, small: list[str], large: list[str]) -> None:
        before = self.lint([str(write_project(self.scratch / f"few-{what}", small))], True)
        after = self.lint([str(write_project(self.scratch / f"many-{what}", large))], True)
        print(
            f"ten times the {what:8}{before.seconds:6.2f} s to {after.seconds:6.2f} s "
            f"{after.seconds / before.seconds:5.1f}x {after.megabytes:5.0f} MB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="databases or source folders")
    parser.add_argument("--linter", default="cuconst-lint")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=3, help="the median counts")
    parser.add_argument("--units", type=int, default=200, help="to generate; 0 for none")
    parser.add_argument(
        "--project",
        action="append",
        default=[],
        type=shlex.split,
        metavar="'PATH OPTION...'",
        help="one more project, with the linter's options for it",
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.linter, args.jobs, args.runs, Path(scratch))
        if args.units:
            units = [unit(number) for number in range(args.units)]
            generated = write_project(bench.scratch / "generated", units)
            bench.compare([str(generated)], generated / "unit0.cu")
            bench.scale("units", units[: max(args.units // 10, 1)], units)
            for what in ("symbols", "uploads", "reads"):
                sizes = {"symbols": 100, "uploads": 100, "reads": 100}
                small, large = (large_unit(**sizes | {what: count}) for count in (1000, 10000))
                bench.scale(what, [small], [large])
        projects = [[path] for path in args.projects] + args.project
        ratios = [bench.compare(project) for project in projects]
        if len(ratios) > 1:
            print(f"median of {len(ratios)} projects, cold: {statistics.median(ratios):.1f}x")


if __name__ == "__main__":
    main()
