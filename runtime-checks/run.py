#!/usr/bin/env python3
"""Builds and runs the lessons, and compares each outcome with the one that it declares."""

import argparse
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import counters
import gpu
import waits
from lessons import RECORD, Lesson, all_lessons, find_lessons

# A "slow" lesson takes at least this many times as long as its fixed program.
SLOWDOWN = 2


def build_all(
    lesson: Lesson, fixed: Lesson | None, scratch: Path, gpus: int
) -> dict[str, gpu.Built]:
    programs = {"bad": lesson.bad, "good": lesson.good} | ({"fixed": fixed.bad} if fixed else {})
    stem = lesson.name.replace("/", "-")
    return {
        side: gpu.build(each, scratch / f"{stem}-{side}", gpus) for side, each in programs.items()
    }


def holds(lesson: Lesson, entry: dict[str, Any]) -> bool:
    """Whether a lesson's entry in the record shows what the lesson declares."""
    fixed_runs = [entry[side] for side in ("good", "fixed") if side in entry]
    if any(each["outcome"] != "right" for each in fixed_runs):
        return False
    declared, bad = lesson.bad.declared("Outcome:"), entry["bad"]
    if declared != "slow":
        return bool(bad["outcome"] == declared)
    return bad["outcome"] == "right" and all(
        bad["milliseconds"] >= SLOWDOWN * each["milliseconds"] for each in fixed_runs
    )


def run_lesson(lesson: Lesson, built: dict[str, gpu.Built]) -> dict[str, Any]:
    needs = lesson.bad.declared("Needs:")
    if needs and not built["good"].succeeded:
        return {side: {"skipped": f"it needs {needs}"} for side in built}
    return {side: gpu.observe(program) for side, program in built.items()}


def other_tools(entry: dict[str, Any], built: dict[str, gpu.Built]) -> dict[str, bool]:
    """A tool reveals the fault if it objects to bad.cu and not to good.cu."""
    if "skipped" in entry["bad"]:
        return {}
    bad, good = built["bad"], built["good"]
    return {
        "nvcc": bool(bad.messages) and not good.messages,
        "return codes": entry["bad"]["outcome"].startswith(("cudaError", "CUDA_ERROR")),
        "compute-sanitizer": bad.succeeded
        and gpu.sanitizer_objects(bad)
        and not gpu.sanitizer_objects(good),
    }


def with_other_lessons(part: dict[str, Any]) -> dict[str, Any]:
    """Puts the runs of some lessons into the record, which is of one machine."""
    record: dict[str, Any] = json.loads(RECORD.read_text())
    if record["machine"] != part["machine"]:
        sys.exit(f"the record was made on {record['machine']}; name no lesson, to record all")
    entries = record["lessons"] | part["lessons"]
    return record | {"lessons": dict(sorted(entries.items()))}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="lessons or checks; all by default")
    parser.add_argument("--fixed", type=Path, help="also run what --fix wrote into this folder")
    parser.add_argument("--fix-with", type=Path, help="first fill that folder, using this linter")
    parser.add_argument("--record", type=Path, nargs="?", const=RECORD, help="write the record")
    args = parser.parse_args()
    if (args.record or args.fix_with) and not args.fixed:
        parser.error("--record and --fix-with need --fixed")
    for name in args.names:
        if not find_lessons(name):
            parser.error(f"no lesson is called {name}")
    return args


def main() -> int:
    args = parse_arguments()
    lessons = [each for name in args.names for each in find_lessons(name)] or all_lessons()
    if args.fix_with:
        for lesson in lessons:
            lesson.write_fixed(args.fix_with.resolve(), args.fixed.resolve())
    machine = gpu.describe_machine()
    if not machine:
        print(f"{len(lessons)} lessons skipped: this machine lacks a GPU or nvcc")
        return 1 if args.record else 0
    fixed = {each.name: each for each in all_lessons(args.fixed.resolve())} if args.fixed else {}
    record: dict[str, Any] = {"machine": machine, "lessons": {}}
    verdicts = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        scratch = Path(folder)
        gpus = machine["gpus"]
        builds = list(
            pool.map(lambda one: build_all(one, fixed.get(one.name), scratch, gpus), lessons)
        )
        for lesson, built in zip(lessons, builds, strict=True):
            entry = record["lessons"][lesson.name] = run_lesson(lesson, built)
            is_skipped = "skipped" in entry["bad"]
            verdict = "skipped" if is_skipped else "passed" if holds(lesson, entry) else "failed"
            verdicts.append(verdict)
            print(f"{verdict:8}{lesson.name}")
            for side, seen in entry.items():
                print(f"{side:>14}: {seen.get('output', seen.get('skipped'))}", flush=True)
            if "fixed" in entry:
                entry["fixed"]["sha256"] = fixed[lesson.name].digest()
            entry["sha256"] = lesson.digest()
        if args.record:
            # Unlike the lessons, these runs are not timed, so they may share the GPU.
            entries = list(record["lessons"].values())
            for entry, tools in zip(entries, pool.map(other_tools, entries, builds), strict=True):
                if tools:
                    entry["revealed by"] = tools
            if args.names:
                record = with_other_lessons(record)
            else:
                record["ways"] = counters.measure(scratch)
            if record.get("waits", {}).get("sha256") != waits.sources_digest():
                record["waits"] = waits.measure(scratch)
            args.record.write_text(json.dumps(record, indent=1) + "\n")
    print(", ".join(f"{verdicts.count(word)} {word}" for word in ("passed", "failed", "skipped")))
    return int("failed" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
