"""Whether clang-tidy reveals each lesson's fault. It needs no GPU, so it has a record of its own."""

import json
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from gpu import run
from lessons import HERE, Lesson, Program, all_lessons

RECORD = HERE / "clang-tidy.json"
CHECKS = "bugprone-*,clang-analyzer-*,performance-*,-bugprone-easily-swappable-parameters"


def objections(program: Program, linter: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as scratch:
        program.lint(linter, f"--export-database={scratch}/compile_commands.json")
        command = ["clang-tidy-22", f"--config={{Checks: '{CHECKS}'}}", "-p", scratch]
        output = run([*command, *program.units], program.source.parent).stdout
    return set(re.findall(r"(?:warning|error): .*\[([\w.,-]+)\]$", output, re.MULTILINE))


def update(linter: Path, may_run: bool) -> dict[str, Any]:
    """The record, with a new entry for each lesson that has changed."""
    old = json.loads(RECORD.read_text()) if RECORD.exists() else {}

    def entry(lesson: Lesson) -> Any:
        if old.get(lesson.name, {}).get("sha256") == lesson.digest():
            return old[lesson.name]
        if not may_run:
            raise SystemExit(f"{RECORD.name} is stale for {lesson.name}; run ./dev docs")
        found = objections(lesson.bad, linter) - objections(lesson.good, linter)
        return {"only on bad.cu": sorted(found), "sha256": lesson.digest()}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        names = [lesson.name for lesson in all_lessons()]
        return dict(zip(names, pool.map(entry, all_lessons()), strict=True))
