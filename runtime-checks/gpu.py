"""Builds programs with nvcc, and runs them on this machine's GPU."""

import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lessons import HERE, Program

TWO_GPUS = "2 GPUs"


def run(command: list[str], folder: Path | None = None) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )


def output_of(command: list[str], folder: Path) -> str:
    result = run(command, folder)
    if result.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{result.stdout}")
    return result.stdout


def describe_machine() -> dict[str, Any] | None:
    """Gives nothing unless there are both nvcc and a GPU."""
    if not shutil.which("nvcc") or not shutil.which("nvidia-smi"):
        return None
    query = run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"])
    if query.returncode or not query.stdout.strip():
        return None
    gpus = query.stdout.strip().splitlines()
    name, driver = gpus[0].split(", ")
    toolkit = run(["nvcc", "--version"]).stdout.split(", V")[1].split()[0]
    return {"gpu": name, "gpus": len(gpus), "driver": driver, "toolkit": toolkit}


@dataclass
class Built:
    executable: Path
    succeeded: bool
    messages: str
    has_second_context: bool


def build(program: Program, scratch: Path, gpus: int, *more: str) -> Built:
    """Builds a copy of the lesson in `scratch`."""
    folder = shutil.copytree(program.source.parent, scratch / "check/lesson")
    shutil.copy(HERE / "lesson.h", scratch)
    has_second_context = program.declared("Needs:") == TWO_GPUS and gpus == 1
    flags = ["-Xcompiler", "-Wall", *more]
    if has_second_context:
        flags += ["-include", str(HERE / "second-context.h"), "-lcuda"]
    script = " && ".join(shlex.join(command + flags) for command in program.commands)
    result = run(["sh", "-c", script], folder)
    return Built(
        folder / "a.out", result.returncode == 0, result.stdout.strip(), has_second_context
    )


def observe(built: Built) -> dict[str, Any]:
    """The outcome is "right", "wrong", "no program" or the name of a CUDA error."""
    if not built.succeeded:
        error = next(
            (line for line in built.messages.splitlines() if "error" in line), built.messages
        )
        return {"outcome": "no program", "output": re.sub(r"/\S*tmpxft_\w*-\d+_", "", error)}
    output = run([str(built.executable)], built.executable.parent).stdout.strip()
    if built.has_second_context:
        output += " (a second context stood in for the second GPU)"
    match = re.match(r"(?:([\d.]+) ms, )?(\w+)", output)
    seen: dict[str, Any] = {"outcome": match[2] if match else "crash", "output": output}
    if match and match[1]:
        seen["milliseconds"] = float(match[1])
    return seen


def sanitizer_objects(built: Built) -> bool:
    report = run(["compute-sanitizer", str(built.executable)], built.executable.parent).stdout
    summary = re.search(r"ERROR SUMMARY: (\d+) error", report)
    if not summary:
        raise RuntimeError(f"compute-sanitizer gave no summary:\n{report}")
    return int(summary[1]) > 0
