# RUN: %python %s
"""A bad message, a half-typed file, a crash or a hang costs no more than its own answer."""

import errno
import json
import os
import tempfile
import time
from pathlib import Path

import linter
from lsp_client import Editor

WRONG = "__constant__ int c;\nvoid upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); }\n"
OTHER = WRONG.replace("__constant__", "static __constant__").replace("upload", "other")


def check_messages(editor):
    for body, code in (
        (b"{", -32700),
        (b"[" * 100000, -32700),
        (b"[]", -32600),
        (b'{"method": "exit"}', -32600),
        (b'{"jsonrpc": "2.0"}', -32600),
    ):
        editor.send(body)
        assert editor.reply_to(None)["error"]["code"] == code, body[:20]
    editor.send(b'{"jsonrpc": "2.0", "id": 0, "method": "\xff"}')
    assert editor.reply_to(0)["error"]["code"] == -32601
    assert editor.reply_to(editor.ask("textDocument/hover"))["error"]["code"] == -32602
    editor.notify("textDocument/didOpen", textDocument=7)
    editor.notify("textDocument/didClose", textDocument={"uri": editor.uri("never-opened.cu")})
    assert editor.hover("a.cu", -5, -5) is None and editor.hover("gone.cu", 0, 0) is None


def check_half_typed(editor):
    editor.type("a.cu", WRONG + "void next( { if (")
    assert "symbol-argument" in editor.codes("a.cu")


def check_crash(editor):
    editor.type("b.cu", OTHER)
    editor.type("a.cu", WRONG + "#pragma clang __debug crash\n")
    (failed,) = [each for each in editor.diagnostics("a.cu") if each["code"] == "not-analysed"]
    assert "crashed" in failed["message"]
    assert "symbol-argument" in editor.codes("b.cu")
    editor.type("a.cu", WRONG)
    assert editor.codes("a.cu") == ["symbol-argument"]


def check_new_file(editor):
    editor.type("new.cu", OTHER.replace("other", "third"))
    (stray,) = editor.diagnostics("new.cu")
    assert stray["message"].endswith(
        "no unit of the project reads this file; add it to compile_commands.json"
    )
    (editor.root / "new.cu").write_text("")
    linter.write_database(editor.root, [linter.entry(file) for file in editor.root.glob("*.cu")])
    editor.wait(lambda: editor.codes("new.cu") == ["symbol-argument"])


def has_reader(pipe):
    try:
        os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
    except OSError as error:
        assert error.errno == errno.ENXIO
        return False
    return True


def check_edit_cancels(editor):
    """The pipe holds the parse for as long as we keep it open."""
    pipe = editor.root / "pipe.h"
    os.mkfifo(pipe)
    editor.type("a.cu", WRONG + '#include "pipe.h"\n')
    with pipe.open("w"):
        assert editor.hover("a.cu", 0, 17)["contents"]["value"]
        place = {"line": 1, "character": 0}
        waiting = editor.ask(
            "textDocument/codeAction",
            textDocument={"uri": editor.uri("a.cu")},
            range={"start": place, "end": place},
        )
        editor.type("a.cu", WRONG.replace("&c", '"c"'))
        assert editor.reply_to(waiting)["error"]["code"] == -32801
        assert editor.codes("a.cu") == ["string-symbol"]
        deadline = time.monotonic() + 60
        while has_reader(pipe):
            assert time.monotonic() < deadline, "the outdated worker lives on"
            time.sleep(0.01)


def check_life_cycle(folder):
    early = Editor(folder)
    document = {"uri": early.uri("a.cu")}
    place = {"line": 0, "character": 0}
    hover = early.ask("textDocument/hover", textDocument=document, position=place)
    assert early.reply_to(hover)["error"]["code"] == -32002
    early.notify("exit")
    assert early.process.wait() == 1

    abandoned = Editor(folder).start()
    abandoned.process.stdin.close()
    assert abandoned.process.wait() == 1

    rootless = Editor(folder)
    rootless.call("initialize", rootUri=None, capabilities={})
    rootless.type("a.cu", WRONG)
    assert rootless.codes("a.cu") == ["symbol-argument"], json.dumps(rootless.messages)
    rootless.stop()

    misused = Editor(folder, "--fix").start()
    misused.wait(lambda: misused.messages)
    assert misused.messages == ["cuconst-lint: --lsp cannot be used with --fix"]
    misused.stop()


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch).resolve()
    linter.write_project(folder, {"a.cu": WRONG, "b.cu": OTHER})
    editor = Editor(folder).start()
    check_messages(editor)
    check_half_typed(editor)
    check_crash(editor)
    check_new_file(editor)
    check_edit_cancels(editor)
    editor.stop()
    check_life_cycle(folder)
