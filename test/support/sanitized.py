"""Runs a lit test so that any sanitizer report fails it.

A worker that dies does not end the linter, and most tests drop standard error. So the reports go to
files, which are read afterwards. A failed assertion aborts, and is reported in the same way.
"""

from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner

# LLVM's archives are not instrumented, so they would not undo what its headers poison.
ADDRESS_OPTIONS = "allow_user_poisoning=0:handle_abort=1"
# The linter is meant to survive source that is nested too deeply for Clang, and a test gives it some.
TOLERATED = "AddressSanitizer: stack-overflow"


class SanitizedTest(lit.formats.ShTest):
    def __init__(self):
        preamble = [
            f"export ASAN_OPTIONS={ADDRESS_OPTIONS}:log_path=%t.report",
            "export UBSAN_OPTIONS=print_stacktrace=1:log_path=%t.report",
        ]
        super().__init__(execute_external=True, preamble_commands=preamble)

    def execute(self, test, lit_config):
        folder, base = lit.TestRunner.getTempPaths(test)
        pattern = f"{Path(base).name}.tmp.report.*"
        for old in Path(folder).glob(pattern):
            old.unlink()
        result = super().execute(test, lit_config)
        reports = [path.read_text(errors="replace") for path in Path(folder).glob(pattern)]
        reports = [report for report in reports if TOLERATED not in report]
        if not reports:
            return result
        return lit.Test.Result(lit.Test.FAIL, "\n".join([result.output, *reports[:3]]))
