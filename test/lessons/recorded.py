# RUN: %python %s
"""The GPU's record covers every check, and is of today's lessons, fixes and predictions."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import counters
import linter
from lessons import all_lessons, read_record
from run import holds

record, lessons = read_record(), all_lessons()
listing = subprocess.check_output(["cuconst-lint", "--list-checks"], text=True)
ran = {
    each.check
    for each in lessons
    if "outcome" in record["lessons"].get(each.name, {}).get("bad", {})
}
assert ran == {line.split()[0] for line in listing.splitlines()}, "a check lacks a lesson that ran"
assert set(record["lessons"]) == {lesson.name for lesson in lessons}, "run ./dev record"

with tempfile.TemporaryDirectory() as scratch:
    for lesson in lessons:
        entry = record["lessons"][lesson.name]
        assert entry["sha256"] == lesson.digest(), f"{lesson.name} has changed; run ./dev record"
        is_skipped = "skipped" in entry["bad"] and lesson.bad.declared("Needs:")
        assert is_skipped or holds(lesson, entry), lesson.name
        fixed = lesson.write_fixed(Path(shutil.which("cuconst-lint")), Path(scratch))
        assert (fixed and fixed.digest()) == entry.get("fixed", {}).get("sha256"), lesson.name

assert record["ways"]["sha256"] == counters.sources_digest(), "ways/ has changed; run ./dev record"
reads = linter.report(counters.FOLDER, "--map", "kernels.cu", "--")["symbols"][0]["reads"]
predicted = {read["kernel"]: read["ways"] for read in reads}
counted = {name: {"min": ways, "max": ways} for name, ways in record["ways"]["kernels"].items()}
assert len(counted) >= 40 and predicted == counted
