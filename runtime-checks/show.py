"""show.py LINTER [NAME]: shows a lesson's mistake, lints it, and runs it or shows its record."""

import difflib
import sys
import tempfile
from pathlib import Path

import gpu
from lessons import Lesson, Program, all_lessons, find_lessons, read_record
from run import build_all, run_lesson


def code_of(program: Program) -> list[str]:
    lines = program.source.read_text().splitlines(keepends=True)
    return [line for line in lines if not line.startswith(("// Lesson:", "// Outcome:"))]


def show(lesson: Lesson, linter: Path) -> None:
    print(f"== {lesson.name}: {lesson.bad.declared('Lesson:')}\n")
    difference = difflib.unified_diff(
        code_of(lesson.bad), code_of(lesson.good), "bad.cu", "good.cu", n=50
    )
    print("".join(difference))
    for program in (lesson.bad, lesson.good):
        result = program.lint(linter)
        print(f"== the linter on {program.source.name}\n{result.stdout}{result.stderr}")
    if machine := gpu.describe_machine():
        print(f"== run on this {machine['gpu']}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            entry = run_lesson(lesson, build_all(lesson, None, Path(scratch), machine["gpus"]))
    else:
        record = read_record()
        print(f"== no GPU here; as recorded on an {record['machine']['gpu']}")
        entry = record["lessons"].get(lesson.name, {})
    for side in ("bad", "good"):
        seen = entry.get(side, {"skipped": "it is not in the record"})
        print(f"{side}.cu:", seen["output"] if "output" in seen else f"not run: {seen['skipped']}")


def main(linter: str, name: str = "") -> int:
    lessons = find_lessons(name)
    for lesson in lessons:
        show(lesson, Path(linter))
    if name and not lessons:
        print(f"no lesson is called '{name}'; these are the lessons:", file=sys.stderr)
    if not lessons:
        for lesson in all_lessons():
            print(f"{lesson.name:42}{lesson.bad.declared('Lesson:')}")
    return 2 if name and not lessons else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
