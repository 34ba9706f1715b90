#!/usr/bin/env python3
"""Compares the CPU time of cuconst-lint and of clang-tidy with one cheap check, on the same units."""

import argparse
import json
import os
import shlex
import shutil
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generate import GROWTH, TORCH_OPERATOR, unit, write_project, write_wide_tree
from timing import Command, Cost, measure, measure_all, typical

TIDY = ["clang-tidy-22", "--config={Checks: '-*,misc-unused-alias-decls'}"]


def show(work: str, cost: Cost, reference: Cost) -> None:
    ratio = reference.cpu_seconds / cost.cpu_seconds
    print(
        f"  {work:17}{cost.cpu_seconds:8.3f} s {ratio:7.1f}x {cost.megabytes:5.0f} MB", flush=True
    )


@dataclass
class Bench:
    """A `project` is a path, and any options that the linter needs for it."""

    linter: str
    jobs: int
    runs: int
    scratch: Path
    times_build: bool

    def once(self, project: list[str], is_cold: bool) -> Cost:
        cache = self.scratch / "cache"
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        return measure(Command([self.linter, f"-j{self.jobs}", f"--cache-dir={cache}", *project]))

    def lint(self, project: list[str], is_cold: bool) -> Cost:
        return typical([self.once(project, is_cold) for _ in range(self.runs)])

    def lint_edits(self, project: list[str], edited: Path) -> Cost:
        original, costs = edited.read_bytes(), []
        for run in range(self.runs):
            edited.write_bytes(original + f"\nint edited() {{ return {run}; }}\n".encode())
            costs.append(self.once(project, False))
        return typical(costs)

    def with_cached_headers(self, project: list[str]) -> Cost:
        """An unused macro changes the key of each unit, and not that of the system headers."""
        dashes = [] if "--" in project else ["--"]
        runs = [[*project, *dashes, f"-DCUCONST_BENCH_{run}"] for run in range(self.runs)]
        return typical([self.once(each, False) for each in runs])

    def tidy_commands(self, project: list[str]) -> list[Command]:
        """clang-tidy cannot read nvcc's commands, so it gets our translation of them."""
        database = self.scratch / "exported" / "compile_commands.json"
        measure(Command([self.linter, f"--export-database={database}", *project]))
        files = sorted({entry["file"] for entry in json.loads(database.read_text())})
        return [Command([*TIDY, f"-p={database.parent}", file]) for file in files]

    def build(self, database: Path) -> Cost:
        """Runs the database's own commands, with the objects going elsewhere."""
        commands = []
        for number, entry in enumerate(json.loads(database.read_text())):
            words = entry.get("arguments") or shlex.split(entry["command"])
            words[words.index("-o") + 1] = str(self.scratch / f"{number}.o")
            commands.append(Command(words, entry["directory"], statuses=(0,)))
        return measure_all(commands, self.jobs)

    def compare(self, project: list[str], edited: Path | None = None) -> float:
        """Gives the cold ratio. The two take turns, as a shared machine's speed drifts."""
        commands = self.tidy_commands(project)
        references, colds = [], []
        for _ in range(self.runs):
            references.append(measure_all(commands, self.jobs))
            colds.append(self.once(project, True))
        tidy, cold = typical(references), typical(colds)
        print(f"{project[0]}: {len(commands)} units")
        show("clang-tidy", tidy, tidy)
        show("cold", cold, tidy)
        show("nothing changed", self.lint(project, False), tidy)
        show("headers cached", self.with_cached_headers(project), tidy)
        if edited:
            show("a function edited", self.lint_edits(project, edited), tidy)
        database = Path(project[0], "compile_commands.json")
        if self.times_build and database.exists():
            show("the plain build", self.build(database), tidy)
        return tidy.cpu_seconds / cold.cpu_seconds

    def compare_unit(self, source: Path, options: list[str]) -> None:
        """The edits go to a copy of the unit's folder."""
        copy = Path(tempfile.mkdtemp(dir=self.scratch), source.name)
        shutil.copytree(source.parent, copy.parent, dirs_exist_ok=True)
        self.compare([str(copy), *options], copy)

    def scale(self, what: str, small: list[str], large: list[str]) -> None:
        before = self.lint([str(write_project(self.scratch / f"few {what}", small))], True)
        after = self.lint([str(write_project(self.scratch / f"many {what}", large))], True)
        print(
            f"ten times the {what:14}{before.seconds:6.2f} s to {after.seconds:6.2f} s "
            f"{after.seconds / before.seconds:5.1f}x {after.megabytes:5.0f} MB",
            flush=True,
        )

    def generated(self, count: int) -> None:
        units = [unit(number) for number in range(count)]
        project = write_project(self.scratch / "generated", units)
        self.compare([str(project)], project / "unit0.cu")
        self.scale("units", units[: max(count // 10, 1)], units)
        for what, unit_with in GROWTH.items():
            self.scale(what, [unit_with(1000)], [unit_with(10000)])

    def torch(self, flags: list[str]) -> None:
        source = write_project(self.scratch / "torch", [TORCH_OPERATOR]) / "unit0.cu"
        self.compare([str(source), "--", "-std=c++17", *flags], source)

    def wide_tree(self, sources: int) -> None:
        cost = self.lint([str(write_wide_tree(self.scratch / "tree", sources))], True)
        print(
            f"a tree of {sources} sources: {cost.cpu_seconds:.1f} s of CPU, {cost.megabytes:.0f} MB"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="databases or source folders")
    parser.add_argument("--linter", default="cuconst-lint")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=3, help="the median counts")
    parser.add_argument("--units", type=int, default=200, help="to generate; 0 for none")
    parser.add_argument("--tree", type=int, default=0, metavar="N", help="a tree of N sources")
    parser.add_argument("--build", action="store_true", help="also run each database's commands")
    parser.add_argument(
        "--torch", type=shlex.split, metavar="'FLAG...'", help="an operator, with these -I flags"
    )
    for name, what in (
        ("--project", "one more project"),
        ("--heavy", "a unit that is also edited"),
    ):
        parser.add_argument(
            name,
            action="append",
            default=[],
            type=shlex.split,
            metavar="'PATH OPTION...'",
            help=f"{what}, with the linter's options for it",
        )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.linter, args.jobs, args.runs, Path(scratch), args.build)
        if args.units:
            bench.generated(args.units)
        if args.torch is not None:
            bench.torch(args.torch)
        for source, *options in args.heavy:
            bench.compare_unit(Path(source), options)
        if args.tree:
            bench.wide_tree(args.tree)
        projects = [[path] for path in args.projects] + args.project
        ratios = [bench.compare(project) for project in projects]
        if len(ratios) > 1:
            print(f"median of {len(ratios)} projects, cold: {statistics.median(ratios):.1f}x")


if __name__ == "__main__":
    main()
