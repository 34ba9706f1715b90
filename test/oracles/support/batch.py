"""Lints or runs many generated programs at once."""

import argparse
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import linter
from support import stand_in
from support.programs import INCLUDES


def arguments(description, count):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--count", type=int, default=count, help="how many programs")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="write the programs that fail into this folder")
    return parser


def in_batches(items, size=200):
    return [items[start : start + size] for start in range(0, len(items), size)]


def write(recipe, folder):
    """Writes a program with its database, and gives the entries."""
    entries = []
    for name, text in recipe.program().files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        has_openmp = "#pragma omp" in text
        if name.endswith(".cu"):
            flags = ["-rdc=true"] * recipe.has_rdc + ["-Xcompiler=-fopenmp"] * has_openmp
            entries.append(linter.entry(folder / name, "-std=c++20", *flags))
        elif name.endswith(".cpp"):
            entries.append(linter.entry(folder / name, "-std=c++20", *["-fopenmp"] * has_openmp))
            entries[-1]["arguments"][0] = "g++"
    linter.write_database(folder, entries)
    return entries


@dataclass(frozen=True, order=True)
class Finding:
    """It has the text of its line for a place, so it stays the same when its function moves."""

    check: str
    severity: str
    message: str
    code: str


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    # The units that did not parse, or that crashed the linter.
    failures: list[str] = field(default_factory=list)


def lint(recipes, *options):
    verdicts = [Verdict() for _ in recipes]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        entries = [e for n, recipe in enumerate(recipes) for e in write(recipe, root / str(n))]
        linter.write_database(root, entries)
        report = linter.report(root, "--no-cache", *options)

        def verdict_of(item):
            return verdicts[int(Path(item["file"]).parts[0])]

        for each in report["findings"]:
            code = (root / each["file"]).read_text().splitlines()[each["line"] - 1].strip()
            finding = Finding(each["check"], each["severity"], each["message"], code)
            verdict_of(each).findings.append(finding)
    for gap in report.get("gaps", []):
        verdict_of(gap).gaps.append(gap["message"])
    for file in report["files"]:
        if file["status"] not in ("analysed", "skipped"):
            verdict_of(file).failures.append(str(file))
    return verdicts


def run(recipes):
    programs = [
        f"namespace p{n} {{\n{r.program().in_one_piece()}}}\n" for n, r in enumerate(recipes)
    ]
    entries = [f"p{n}::main" for n in range(len(recipes))]
    return stand_in.outcomes(INCLUDES + "".join(programs), entries)
