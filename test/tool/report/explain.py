# RUN: %python %s
"""The code that --explain prints compiles as it stands, and --lesson writes the same code."""

import re
import shlex
import tempfile
from pathlib import Path

import linter
from lessons import all_lessons

BLOCK = re.compile(r"^(Wrong|Right|`([^`]+)`):\n\n```cuda\n(.*?)```", re.MULTILINE | re.DOTALL)
NAMES = {"Wrong": "bad.cu", "Right": "good.cu"}

with tempfile.TemporaryDirectory() as scratch:
    root = Path(scratch).resolve()
    entries = []
    for lesson in all_lessons():
        page = linter.run(root, "--explain", lesson.name, text=True).stdout
        short = linter.run(root, "--explain", lesson.check, text=True).stdout
        assert lesson.name in short and short.count("\n") <= 70, lesson.name
        whole = linter.run(root, "--explain", lesson.check, "--verbose", text=True).stdout
        difference = (
            whole.split(f"--explain {lesson.name}`")[0].split("```diff\n")[-1].split("```")[0]
        )
        changed = [line for line in difference.splitlines() if line[0] in "+-"]
        assert changed and all(line[1:] in page for line in changed), lesson.name
        pasted = {name or NAMES[side]: code for side, name, code in BLOCK.findall(page)}
        (root / lesson.check).mkdir(exist_ok=True)
        assert linter.run(root / lesson.check, "--lesson", lesson.name).returncode == 0
        folder = root / lesson.name
        written = {file.name: file.read_text() for file in folder.glob("*.cu*")}
        assert written == pasted, lesson.name
        entries += [entry | {"directory": str(folder)} for entry in lesson.good.entries]
    linter.write_database(root, entries)
    report = linter.report(root, "--checks=*,-unused-constant")
    assert all(file["status"] in ("analysed", "skipped") for file in report["files"])
    assert not report["findings"], report["findings"]

    for name in ("static-in-header", "two-libraries"):
        advice = linter.run(root, "--lesson", name, text=True).stdout
        command = shlex.split(re.search(r"cuconst-lint (.*bad.*)", advice)[1])
        assert linter.checks(linter.report(root / name, *command)) == ["duplicate-definition"]

    again = linter.run(root, "--lesson", "static-in-header", text=True)
    assert again.returncode == 2 and "File exists" in again.stderr
    unknown = linter.run(root, "--explain", "copy-size/past-end", text=True)
    assert unknown.returncode == 2 and "did you mean 'copy-size/past-the-end'" in unknown.stderr

    course = linter.run(root, "--explain", "course", text=True).stdout
    listed = re.findall(r"^- (\S+):", course, re.MULTILINE)
    assert sorted(listed) == sorted(lesson.name for lesson in all_lessons())
    assert listed[0] == "never-uploaded/forgotten-upload"
    assert re.search(r"other-device: .*\(needs 2 GPUs\)", course)
    for symptom in ("cudaErrorInvalidSymbol", "Invalid device symbol"):
        causes = linter.run(root, "--explain", symptom, text=True).stdout
        assert re.findall(r"--explain ([\w-]+)", causes) == [
            "symbol-argument",
            "string-symbol",
            "not-a-symbol",
        ]
