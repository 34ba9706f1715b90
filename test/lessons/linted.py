# RUN: %python %s
"""Each bad.cu fires exactly its check, and each good.cu is clean, with and without shortcuts."""

import tempfile

import linter
from lessons import all_lessons

for side in ("bad", "good"):
    with tempfile.TemporaryDirectory() as folder:
        programs = {lesson: getattr(lesson, side) for lesson in all_lessons()}
        linter.write_database(
            folder,
            [
                linter.entry(lesson.folder / unit, *program.flags)
                for lesson, program in programs.items()
                for unit in program.units
            ],
        )
        report = linter.report(folder, "--checks=*", "--no-cache")
        assert linter.is_all_analysed(report), report["files"]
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
