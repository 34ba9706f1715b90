# RUN: %python %s
"""Findings, actions and hovers for text that is only in the editor."""

import tempfile
from pathlib import Path

import linter
from lsp_client import Editor

SAVED = """__constant__ float gain[4];
__global__ void amplify(float *out) { *out = gain[threadIdx.x & 1]; }
void upload(float *v) { cudaMemcpyToSymbol(gain, v, 16); }
"""
# The emoji takes 4 bytes and 2 UTF-16 code units.
WRONG = SAVED.replace(
    "{ cudaMemcpyToSymbol(gain", '{ (void)"\U0001f600é"; cudaMemcpyToSymbol(&gain'
)


def applied(text, action, uri):
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    (edit,) = action["edit"]["changes"][uri]
    start, end = edit["range"]["start"], edit["range"]["end"]
    line = lines[start["line"]]
    new = edit["newText"].encode("utf-16-le")
    lines[start["line"]] = line[: 2 * start["character"]] + new + line[2 * end["character"] :]
    return b"".join(lines).decode("utf-16-le")


def check_finding(editor):
    editor.type("a.cu", SAVED)
    assert editor.codes("a.cu") == []
    editor.type("a.cu", WRONG)
    (found,) = editor.diagnostics("a.cu")
    assert (found["code"], found["severity"]) == ("symbol-argument", 1), found
    assert found["range"]["start"] == {"line": 2, "character": 56}, found
    assert "looks up a pointer to 'gain'" in found["message"]


def check_actions(editor):
    for ending in ("\n", "\r\n"):
        text = WRONG.replace("\n", ending)
        editor.type("a.cu", text)
        assert editor.codes("a.cu") == ["symbol-argument"] and editor.actions("a.cu", 1) == []
        fix, comment = editor.actions("a.cu", 2)
        assert fix["title"] == "Change '&gain' to 'gain' [symbol-argument]"
        assert applied(text, fix, editor.uri("a.cu")) == text.replace("&gain", "gain")
        accepted = applied(text, comment, editor.uri("a.cu"))
        assert accepted.endswith("} // NOLINT(cuconst-symbol-argument)" + ending)
        editor.type("a.cu", accepted)
        assert editor.codes("a.cu") == []


def check_comment_in_continued_line(editor):
    text = SAVED.replace("(gain, v, 16)", "(&gain, \\\n v, 16)")
    editor.type("a.cu", text)
    assert editor.codes("a.cu") == ["symbol-argument"]
    accepted = applied(text, editor.actions("a.cu", 2)[-1], editor.uri("a.cu"))
    assert "/* NOLINT(cuconst-symbol-argument) */ &gain, \\\n" in accepted
    editor.type("a.cu", accepted)
    assert editor.codes("a.cu") == []


def check_harmful_fix_is_withheld(editor):
    text = SAVED + (
        "#define cudaMemcpyToSymbol(...) no such call\n"
        "void copy(float *v) { cudaMemcpy(gain, v, 16, cudaMemcpyHostToDevice); }\n"
    )
    editor.type("a.cu", text)
    assert editor.codes("a.cu") == ["host-address"]
    titles = [action["title"] for action in editor.actions("a.cu", 4)]
    assert titles == ["Add NOLINT(cuconst-host-address) to line 5"], titles
    assert "the fix would not compile" in editor.messages[-1]


def check_hover(editor):
    editor.type("a.cu", SAVED)
    editor.diagnostics("a.cu")
    hover = editor.hover("a.cu", 1, 47)
    assert hover["range"]["start"] == {"line": 1, "character": 45}
    for fact in ("gain: float[4]", "16 bytes", "uploaded  a.cu:3:", "read by   amplify, 2 ways"):
        assert fact in hover["contents"]["value"], hover
    assert editor.hover("a.cu", 1, 18) is None and editor.hover("a.cu", 99, 0) is None


def check_header_and_other_files(editor):
    """A buffer reaches the units that include it, and a finding each file that it touches."""
    editor.type("size.h", "#define SIZE 2\n")
    assert editor.codes("size.h") == []
    editor.wait(lambda: editor.codes("b.cu") == ["copy-size"])
    editor.wait(lambda: editor.codes("table.h"))
    (echo,) = editor.diagnostics("table.h")
    assert (echo["code"], echo["severity"]) == ("copy-size", 3) and "b.cu:2:" in echo["message"]
    editor.close("size.h")
    editor.wait(lambda: not editor.codes("b.cu") and not editor.codes("table.h"))


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve() / "a project é"
    files = {
        "a.cu": SAVED,
        "size.h": "#define SIZE 4\n",
        "table.h": '#include "size.h"\n__constant__ int table[SIZE];\n',
        "b.cu": '#include "table.h"\nvoid fill(int *v) { cudaMemcpyToSymbol(table, v, 16); }\n',
    }
    linter.write_project(folder, files)
    # The editor knows the project by another name than the database does.
    link = Path(scratch, "link")
    link.symlink_to(folder)
    editor = Editor(link).start()
    check_finding(editor)
    check_actions(editor)
    check_comment_in_continued_line(editor)
    check_harmful_fix_is_withheld(editor)
    check_hover(editor)
    editor.stop()
    editor = Editor(folder).start()
    check_header_and_other_files(editor)
    editor.stop()
    assert (folder / "a.cu").read_text() == SAVED
