# RUN: %python %s
"""The server follows the database, the configuration, the baseline and files that are not open."""

import tempfile
from pathlib import Path

import linter
from lsp_client import Editor

SOURCE = """#include "size.h"
__constant__ int c[SIZE];
void upload(int *v) { cudaMemcpyToSymbol(c, v, 4 * COUNT); }
"""

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    configuration = folder / ".cuconst-lint.yaml"
    linter.write_project(folder, {"a.cu": SOURCE, "size.h": "#define SIZE 4\n"}, "-DCOUNT=4")
    editor = Editor(folder).start()
    editor.type("a.cu", SOURCE)

    def becomes(*expected):
        def levels():
            return [(each["code"], each["severity"]) for each in editor.diagnostics("a.cu")]

        editor.wait(lambda: levels() == list(expected))

    becomes()
    linter.write_database(folder, [linter.entry(folder / "a.cu", "-DCOUNT=5")])
    becomes(("copy-size", 1))
    configuration.write_text("severities: {copy-size: warning}\n")
    becomes(("copy-size", 2))
    (folder / "size.h").write_text("#define SIZE 16\n")
    becomes()
    (folder / "size.h").write_text("#define SIZE 2\n")
    becomes(("copy-size", 2))

    configuration.write_text("severity: {}\n")
    editor.wait(lambda: editor.messages)
    assert "unknown key 'severity'; did you mean 'severities'?" in editor.messages[0]
    becomes()
    configuration.unlink()
    becomes(("copy-size", 1))

    assert linter.run(folder, "--write-baseline=accepted.json").returncode == 0
    configuration.write_text("baseline: accepted.json\n")
    becomes()
    (folder / "accepted.json").write_text('{"version": 1, "findings": []}')
    becomes(("copy-size", 1))
    editor.stop()

# Without a database: a header that the build generates, a new file, and a caller in plain C++.
LIBRARY = """#include "generated.h"
__constant__ int c[SIZE];
__global__ void get(int *out) { *out = c[0]; }
void set() { const int v[4] = {1}; cudaMemcpyToSymbol(c, v, sizeof v); }
void run() { get<<<1, 1>>>(nullptr); }
"""

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    (folder / "a.cu").write_text(LIBRARY)
    editor = Editor(folder, "--stdio", "--clientProcessId=1").start()
    editor.type("a.cu", LIBRARY)
    (folder / "generated.h").write_text("#define SIZE 2\n")
    editor.wait(lambda: editor.codes("a.cu") == ["copy-size"])
    (folder / "generated.h").write_text("#define SIZE 4\n")
    editor.wait(lambda: editor.codes("a.cu") == [])
    (folder / "main.cpp").write_text("void set(), run(); int main() { run(); set(); }\n")
    editor.wait(lambda: editor.codes("a.cu") == ["upload-order"])
    (folder / "main.cpp").write_text("void set(), run(); int main() { set(); run(); }\n")
    editor.wait(lambda: editor.codes("a.cu") == [])
    editor.stop()
