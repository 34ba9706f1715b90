# RUN: %python %s
"""Every symbol that the files spell is counted, and has a gap if nothing read it."""

import tempfile

import linter

FORMS = """#ifdef _WIN32
__constant__ float one, two[2][3] = {{1, 2}, {3}}, *three;
static __device__ __constant__ __align__(16) std::array<std::pair<int, int>, 4> four{};
__constant__ struct { int a, b; } five;
__constant__ Vec<3> six(1, 2, 3);
__constant__ void (*seven)(int, int);
extern __constant__ int one;
#endif
// __constant__ int comment;
const char *prose = "__constant__ memory is fast";
__constant__ int read_;
"""

with tempfile.TemporaryDirectory() as folder:
    files = {
        "forms.cu": "\ufeff" + FORMS.replace("\n", "\r\n"),
        "unused.h": "__constant__ int in_header;\n",
        "string.cu": 'const char *part = "__constant__ int in_string;\\n";\n',
        "kernels.py": '# It\'s Python.\nSOURCE = """\n__constant__ float in_python[4];\n"""\n',
        "wide.cu": '#include "shared.h"\n#include "absent.h"\n__constant__ int Absent::lost[2];\n',
        "shared.h": "#ifndef SHARED_H\n#define SHARED_H\n__constant__ int guarded;\n#endif\n",
    }
    linter.write_project(folder, files)
    report = linter.report(folder)
    gaps = {name: (gap["kind"], gap["line"]) for gap in report["gaps"] for name in gap["symbols"]}
    lines = {"one": 2, "two": 2, "three": 2, "four": 3, "five": 4, "six": 5, "seven": 6}
    assert gaps == {name: ("inactive-code", line) for name, line in lines.items()} | {
        "guarded": ("missing-header", 3),
        "in_header": ("unread-file", 1),
        "in_string": ("unread-file", 1),
        "in_python": ("unread-file", 3),
        "lost": ("missing-header", 3),
    }, gaps
    assert report["coverage"] == {"symbols": 13, "checked": 1}, report["coverage"]
