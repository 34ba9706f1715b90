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

with tempfile.TemporaryDirectory() as folder:
    # Clang declares a built-in where it is first used, which here is a header of other units.
    files = {
        name: "#include <large.hpp>\n#include <small.hpp>\n" + SYMBOL for name in ("a.cu", "b.cu")
    }
    files["built-in.cu"] = (
        "#include <small.hpp>\n" + SYMBOL + "int f(int x) { return __builtin_clrsb(x); }\n"
    )
    files["lib/large.hpp"] = "#pragma once\nconst int large = __builtin_clrsb(1);\n"
    files["lib/small.hpp"] = "#pragma once\n"
    linter.write_project(folder, files, "-isystem", "lib")
    messages = linter.run(folder, "--no-cache", "--verbose").stderr.decode()
    assert "parsed again" not in messages and "3 units analysed" in messages, messages

with tempfile.TemporaryDirectory() as folder:
    # Two units are enough to share a library behind -isystem, as the clash shows.
    files = {name: COMMON + "#include <large.hpp>\n" for name in ("a.cu", "b.cu")}
    files |= {
        "clash.cu": COMMON + "#include <small.hpp>\nint large;\n",
        "c.cu": "#include <small.hpp>\n" + COMMON,
    }
    files |= {"lib/large.hpp": "#pragma once\nvoid large();\n", "lib/small.hpp": "#pragma once\n"}
    linter.write_project(folder, files, "-isystem", "lib")
    messages = linter.run(folder, "--no-cache", "--verbose").stderr.decode()
    assert re.findall(r"(\S+): parsed again", messages) == ["clash.cu"], messages
    assert "4 units analysed" in messages, messages

    linter.write_project(
        folder, files | {"lib/large.hpp": "struct Unguarded {};\n"}, "-isystem", "lib"
    )
    assert b"4 units analysed" in linter.run(folder, "--no-cache").stderr

with tempfile.TemporaryDirectory() as folder:
    # libstdc++ declares std::max in <vector> too, and code relies on that.
    files = {name: "#include <algorithm>\n" + COMMON for name in ("a.cu", "b.cu")}
    files["max.cu"] = COMMON + "int f(int x) { return std::max(x, 1); }\n"
    linter.write_project(folder, files)
    messages = linter.run(folder, "--no-cache", "--verbose").stderr.decode()
    assert "parsed again" not in messages and "3 units analysed" in messages, messages
