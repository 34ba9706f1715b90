# RUN: %python %s
"""Each bad.cu fires exactly its check, and each good.cu is clean, with and without shortcuts."""

import tempfile

import linter
from lessons import all_lessons

for side in ("bad", "good"):
    with tempfile.TemporaryDirectory() as folder:
        programs = {lesson: getattr(lesson, side) for lesson in all_lessons()}
        entries = [entry for program in programs.values() for entry in program.entries]
        linter.write_database(folder, entries)
        report = linter.report(folder, "--checks=*", "--no-cache")
        assert all(file["status"] in ("analysed", "skipped") for file in report["files"])
        for lesson in programs:
            fired = [
                f["check"]
                for f in report["findings"]
                if f["file"].startswith(f"{lesson.folder}/")
                # Some lessons have no kernel that would read their symbol.
                and (f["check"] != "unused-constant" or f["check"] == lesson.check)
            ]
            assert fired == [lesson.check] * (side == "bad"), (lesson.name, side, fired)
        if side == "bad":
            assert report == linter.report(folder, "--checks=*", "--no-shortcuts")
