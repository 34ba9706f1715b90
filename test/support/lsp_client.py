"""A scripted editor, for the tests and the benchmark of `cuconst-lint --lsp`."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]
# Only a server that hangs takes this long.
PATIENCE_SECONDS = 60


class Editor:
    def __init__(self, root: Path, *options: str, program: str = "cuconst-lint") -> None:
        self.root = root
        self.process = subprocess.Popen(
            [program, "--lsp", *options], cwd="/", stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.inbox: queue.Queue[Message | None] = queue.Queue()
        self.requests = 0
        self.versions: dict[str, int] = {}
        self.published: dict[str, Message] = {}
        self.messages: list[str] = []
        self.replies: dict[int | None, Message] = {}
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        stream = self.process.stdout
        assert stream
        while header := stream.readline():
            assert stream.readline() == b"\r\n"
            self.inbox.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length:")))))
        self.inbox.put(None)

    def send(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, **params: Any) -> None:
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def ask(self, method: str, **params: Any) -> int:
        self.requests += 1
        message = {"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}
        self.send(json.dumps(message).encode())
        return self.requests

    def reply_to(self, number: int | None) -> Message:
        self.wait(lambda: number in self.replies)
        return self.replies.pop(number)

    def call(self, method: str, **params: Any) -> Any:
        return self.reply_to(self.ask(method, **params))["result"]

    def wait(self, is_done: Callable[[], object]) -> None:
        while not is_done():
            message = self.inbox.get(timeout=PATIENCE_SECONDS)
            assert message, "the server has gone"
            if "id" in message:
                self.replies[message["id"]] = message
            elif message["method"] == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            else:
                self.messages.append(message["params"]["message"])

    def start(self) -> "Editor":
        self.call("initialize", rootUri=self.root.as_uri(), capabilities={})
        self.notify("initialized")
        return self

    def stop(self) -> None:
        self.call("shutdown")
        self.notify("exit")
        assert self.process.wait(PATIENCE_SECONDS) == 0

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def type(self, name: str, text: str) -> None:
        """Opens the file with this text, or replaces the text of its buffer."""
        self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        if self.versions[name] == 1:
            item = document | {"languageId": "cuda", "text": text}
            self.notify("textDocument/didOpen", textDocument=item)
        else:
            changes = [{"text": text}]
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def close(self, name: str) -> None:
        del self.versions[name]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def diagnostics(self, name: str) -> list[Message]:
        """For an open file, waits for those of its latest text."""
        uri = self.uri(name)
        if name in self.versions:
            self.wait(lambda: self.published.get(uri, {}).get("version") == self.versions[name])
        return list(self.published.get(uri, {}).get("diagnostics", []))

    def codes(self, name: str) -> list[str]:
        return [diagnostic["code"] for diagnostic in self.diagnostics(name)]

    def actions(self, name: str, line: int) -> list[Message]:
        place = {"line": line, "character": 0}
        return list(
            self.call(
                "textDocument/codeAction",
                textDocument={"uri": self.uri(name)},
                range={"start": place, "end": place},
                context={"diagnostics": []},
            )
        )

    def hover(self, name: str, line: int, character: int) -> Any:
        position = {"line": line, "character": character}
        document = {"uri": self.uri(name)}
        return self.call("textDocument/hover", textDocument=document, position=position)
