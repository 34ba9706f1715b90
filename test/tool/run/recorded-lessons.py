# RUN: %python %s
"""What a GPU did with each lesson, replayed: a fault in bad.cu, and nothing in good.cu."""

from pathlib import Path

from lessons import all_lessons
from recordings import observed_checks, read_recordings

# Their faults lie in what the bytes mean, or in whom an upload was for. See docs/run.md.
BEYOND_A_RECORDING = {
    "copy-size/half-an-element",
    "partial-upload/forgotten-field",
    "upload-race/captured-source",
    "upload-race/host-threads",
    "upload-race/two-objects",
}
# A run shows the effect of these, where the source shows the cause.
SEEN_AS = {
    "copy-size/elements-for-bytes": "partial-upload",
    "never-uploaded/unlinked-constructor": "upload-order",
}

recordings = read_recordings()
recorded = [lesson for lesson in all_lessons() if f"{lesson.name}/bad" in recordings]
assert len(recorded) >= 25
for lesson in recorded:
    bad, good = (
        observed_checks(
            getattr(lesson, side), recordings[f"{lesson.name}/{side}"], Path("cuconst-lint")
        )
        for side in ("bad", "good")
    )
    expected = {SEEN_AS.get(lesson.name, lesson.check)}
    assert bad == (set() if lesson.name in BEYOND_A_RECORDING else expected), (lesson.name, bad)
    assert not good, (lesson.name, good)
