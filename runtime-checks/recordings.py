"""recordings.py RECORDER: records each lesson on this machine's GPU, for the tests to replay."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gpu
from lessons import HERE, Program, all_lessons

RECORDINGS = HERE / "recordings.json"
# The others are of mistakes that only the source shows, or launch too often to keep.
CHECKS = ("copy-size", "never-uploaded", "partial-upload", "upload-order", "upload-race")


def read_recordings() -> dict[str, list[str]]:
    """By "check/lesson/bad" and "check/lesson/good"."""
    recordings: dict[str, list[str]] = json.loads(RECORDINGS.read_text())
    return recordings


def observed_checks(program: Program, lines: list[str], linter: Path) -> set[str]:
    """Runs a shell in the program's place, which leaves the recording that a GPU gave."""
    script = 'printf "%s\\n" "$@" > "$CUCONST_RECORDINGS/kept.recording"'
    result = program.lint(linter, "--format=json", run=("sh", "-c", script, "sh", *lines))
    if result.returncode > 1:
        raise RuntimeError(result.stderr)
    return {each["check"] for each in json.loads(result.stdout)["findings"] if "observed" in each}


def with_lines(recording: str, folder: Path) -> list[str]:
    """Replaces addresses by the lines of the lesson's own files, so that no binary is needed."""
    lines = []
    for line in recording.rstrip("\0").splitlines():
        if not line.startswith("frame "):
            lines.append(line)
            continue
        _, stack, address, binary = line.split(" ", 3)
        if Path(binary).parent == folder:
            places = gpu.output_of(["addr2line", "-i", "-e", binary, hex(int(address))], folder)
            for file, _, number in (
                each.split()[0].rpartition(":") for each in places.splitlines()
            ):
                if Path(file).parent == folder:
                    lines.append(f"line {stack} {number} {Path(file).name}")
    return lines


def record(program: Program, recorder: Path, gpus: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        built = gpu.build(program, Path(scratch), gpus, "-g")
        if not built.succeeded:
            return []
        variables = {
            "CUDA_INJECTION64_PATH": str(recorder),
            "CUCONST_RECORDINGS": scratch,
            "CUCONST_CUPTI": "libcupti.so",
        }
        folder = built.executable.parent
        subprocess.run(built.executable, cwd=folder, env=os.environ | variables, check=False)
        return with_lines(next(Path(scratch).glob("*.recording")).read_text(), folder)


def main(recorder: str) -> None:
    machine = gpu.describe_machine()
    if not machine:
        raise SystemExit("this machine lacks a GPU or nvcc")
    programs = {
        f"{lesson.name}/{side}": getattr(lesson, side)
        for lesson in all_lessons()
        for side in ("bad", "good")
        if lesson.check in CHECKS
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        made = pool.map(
            lambda each: record(each, Path(recorder).resolve(), machine["gpus"]), programs.values()
        )
        recorded = {name: lines for name, lines in zip(programs, made, strict=True) if lines}
    RECORDINGS.write_text(json.dumps(recorded, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
