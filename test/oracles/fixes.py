# RUN: %python %s
"""Whatever --fix changes must still compile, and must then compute the right values in each build.

nvcc is the judge of the first where it is installed. Making no fix is never wrong.
"""

import difflib
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import linter
from support import batch, stand_in
from support.mistakes import CONTEXTS, HEADER, MISTAKES, PLACES, TYPES, Case

BUILDS = [[], ["-DDOUBLE"]]


def cases(rng, count):
    """Each mistake once in its plainest form, then random ones."""
    tables = [list(MISTAKES), list(CONTEXTS), list(PLACES), TYPES]
    dressed = [Case(*map(rng.choice, tables)) for _ in range(count)]
    return [Case(mistake, element="real") for mistake in MISTAKES] + dressed


def in_one_piece(numbers):
    return "".join(f'#include "{number}.cu"\n' for number in numbers)


def outcomes(folder, numbers):
    """For each program, its outcome in each build."""
    source = "".join((folder / f"{number}.cu").read_text() for number in numbers)
    entries = [f"run{number}" for number in numbers]
    results = [stand_in.outcomes(source, entries, f"-I{folder}", *flags) for flags in BUILDS]
    return dict(zip(numbers, map(set, zip(*results, strict=True)), strict=True))


def refused_by_nvcc(folder, numbers):
    (folder / "all.cu").write_text(in_one_piece(numbers))
    refused = {}
    for flags in BUILDS if shutil.which("nvcc") else []:
        command = ["nvcc", "-w", "-Xcompiler=-fopenmp,-fsyntax-only", *flags, "-c", "all.cu"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        errors = re.findall(r"^(\d+)\.cu[(:].*?error: (.*)", result.stderr, re.MULTILINE)
        assert errors or result.returncode == 0, result.stderr
        refused |= {int(number): f"nvcc says: {error}" for number, error in errors}
    return refused


def try_fixes(folder, sources):
    """Gives the programs that were changed, and what is wrong with each that was harmed."""
    files = {f"{number}.cu": source for number, source in sources.items()}
    linter.write_project(folder, files | {"real.h": HEADER})
    for number, outcome in outcomes(folder, list(sources)).items():
        assert outcome != {"right"}, f"the generator made no mistake in:\n{sources[number]}"
    options = [f"--cache-dir={folder / 'cache'}"]
    fixing = linter.run(folder, "--fix", *options)
    assert fixing.returncode in (0, 1), fixing.stderr.decode()
    changed = [n for n, source in sources.items() if (folder / f"{n}.cu").read_text() != source]
    report = linter.report(folder, *options)
    harms = {
        int(Path(file["file"]).stem): "it no longer parses"
        for file in report["files"]
        if file["status"] != "analysed"
    }
    harms |= refused_by_nvcc(folder, [number for number in changed if number not in harms])
    for number, outcome in outcomes(folder, [n for n in changed if n not in harms]).items():
        if outcome != {"right"}:
            harms[number] = f"it gives {sorted(outcome)}"
    return changed, harms


def main():
    args = batch.arguments(__doc__, count=40).parse_args()
    numbered = list(enumerate(cases(random.Random(args.seed), args.count)))
    tally = Counter()
    for some in map(dict, batch.in_batches(numbered)):
        sources = {number: case.source(number) for number, case in some.items()}
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            changed, harms = try_fixes(folder, sources)
            for number, harm in harms.items():
                texts = sources[number], (folder / f"{number}.cu").read_text()
                difference = difflib.unified_diff(*map(str.splitlines, texts), n=0, lineterm="")
                print(f"{number}: {some[number]}: {harm}", *list(difference)[3:], sep="\n    ")
                if args.keep:
                    kept = {"a.cu": sources[number], "real.h": HEADER}
                    linter.write_project(args.keep.resolve() / str(number), kept)
        tally.update(fixed=len(changed), harmed=len(harms))
    print(f"{len(numbered)} programs: {tally['fixed']} fixed, {tally['harmed']} harmed")
    assert tally["fixed"] >= len(numbered) / 4 and not tally["harmed"]


main()
