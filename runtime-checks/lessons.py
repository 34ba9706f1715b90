"""The lessons on disk: their files, their nvcc lines and what they declare."""

import hashlib
import json
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
RECORD = HERE / "record.json"


def digest(paths: list[Path]) -> str:
    """Of the files' names and contents."""
    whole = hashlib.sha256()
    for path in sorted(paths, key=lambda each: each.name):
        whole.update(path.name.encode() + b"\0" + path.read_bytes() + b"\0")
    return whole.hexdigest()


def read_record() -> dict[str, Any]:
    record: dict[str, Any] = json.loads(RECORD.read_text())
    return record


@dataclass(frozen=True)
class Program:
    """A lesson's bad.cu or good.cu."""

    source: Path

    def declared(self, key: str) -> str:
        prefix = f"// {key} "
        lines = self.source.read_text().splitlines()
        return next((line[len(prefix) :] for line in lines if line.startswith(prefix)), "")

    @property
    def commands(self) -> list[list[str]]:
        """Several for a program with libraries. The last makes the executable."""
        lines = self.source.read_text().splitlines()
        return [shlex.split(line)[1:] for line in lines if line.startswith("// nvcc ")]

    @property
    def units(self) -> list[str]:
        return [word for command in self.commands for word in command if word.endswith(".cu")]

    @property
    def entries(self) -> list[dict[str, Any]]:
        """For a compilation database."""
        return [
            {"directory": str(self.source.parent), "file": word, "arguments": command}
            for command in self.commands
            for word in command
            if word.endswith(".cu")
        ]

    def lint(
        self, linter: Path, *options: str, run: tuple[str, ...] = ()
    ) -> "subprocess.CompletedProcess[str]":
        # The lessons are small, and some have no kernel that would read their symbol.
        is_about_use = self.source.parent.parent.name == "unused-constant"
        checks = "--checks=*" if is_about_use else "--checks=*,-unused-constant"
        with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
            json.dump(self.entries, database)
            database.flush()
            command = [str(linter), checks, *options, "-p", database.name, *self.units]
            command += ["--run", *run] if run else []
            return subprocess.run(
                command, cwd=self.source.parent, capture_output=True, text=True, check=False
            )


@dataclass(frozen=True)
class Lesson:
    folder: Path

    @property
    def check(self) -> str:
        return self.folder.parent.name

    @property
    def name(self) -> str:
        return f"{self.check}/{self.folder.name}"

    @property
    def bad(self) -> Program:
        return Program(self.folder / "bad.cu")

    @property
    def good(self) -> Program:
        return Program(self.folder / "good.cu")

    def digest(self) -> str:
        return digest([*self.folder.glob("*.cu*"), HERE / "lesson.h"])

    def write_fixed(self, linter: Path, root: Path) -> "Lesson | None":
        """Copies the lesson under `root` and runs --fix there. Gives nothing if it has no fix."""
        copy = Lesson(root / self.name)
        shutil.rmtree(copy.folder, ignore_errors=True)
        shutil.copytree(self.folder, copy.folder)
        shutil.copy(HERE / "lesson.h", root)
        copy.bad.lint(linter, "--fix")
        if copy.digest() != self.digest():
            return copy
        shutil.rmtree(copy.folder)
        return None


def all_lessons(root: Path = HERE) -> list[Lesson]:
    return [Lesson(bad.parent) for bad in sorted(root.glob("*/*/bad.cu"))]


def find_lessons(name: str) -> list[Lesson]:
    """By "check/lesson", or by either part."""
    name = name.strip("/").removeprefix("runtime-checks/")
    return [each for each in all_lessons() if name in (each.name, each.check, each.folder.name)]
