# RUN: %python %s
"""A unit is parsed again for an error only if a header that it does not include has a part in it."""

import re
import tempfile

import linter

SYMBOL = "__constant__ int c;\n"
COMMON = "#include <syslog.h>\n#include <vector>\n" + SYMBOL

with tempfile.TemporaryDirectory() as folder:
    files = {f"common{number}.cu": COMMON + "#include <sys/stat.h>\n" for number in range(8)}
    files["own-error.cu"] = COMMON + "int x = undeclared;\n"
    files["macro-clash.cu"] = COMMON + "enum { S_IRUSR };\n"
    files["name-clash.cu"] = COMMON + "int mkfifo;\n"
    linter.write_project(folder, files)
    messages = linter.run(folder, "--no-cache", "--verbose").stderr.decode()
    assert re.findall(r"(\S+): parsed again", messages) == ["macro-clash.cu", "name-clash.cu"]
    report = linter.report(folder, "--no-cache")
    assert [file["file"] for file in report["files"] if file["reason"]] == ["own-error.cu"]
    assert report == linter.report(folder, "--no-shortcuts")
