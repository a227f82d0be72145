"""Starting the real clients and talking to them. No prompt is ever sent."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

PATIENCE_IN_SECONDS = 180

CLAUDE_SESSION = [
    *("claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json"),
    *("--verbose", "--no-session-persistence"),
]

# Lays the folder $1 over /etc, for this process alone.
WITH_OWN_ETC = 'mount -t overlay overlay -o "lowerdir=$1:/etc" /etc && shift && exec "$@"'


@dataclass
class Home:
    path: Path
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def etc(self) -> Path:
        return self.path.parent / "etc"

    def write(self, name: str | Path, content: str | bytes) -> Path:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def start(self, command: list[str], stderr: int = subprocess.DEVNULL) -> subprocess.Popen[str]:
        if self.etc.exists():
            command = ["unshare", "--mount", "sh", "-c", WITH_OWN_ETC, "-", str(self.etc), *command]
        return subprocess.Popen(
            ["timeout", "--signal=KILL", str(10 * PATIENCE_IN_SECONDS), *command],
            cwd=self.folder,
            env={**os.environ, "HOME": str(self.path), **self.variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        process = self.start(list(command), stderr=subprocess.PIPE)
        texts = process.communicate("", timeout=PATIENCE_IN_SECONDS)
        out, err = (re.sub(r"\x1b\[[\d;]*m", "", text) for text in texts)
        return subprocess.CompletedProcess(command, process.returncode, out, err)


@contextmanager
def scratch_home() -> Iterator[Home]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, "home").resolve()
        path.mkdir()
        yield Home(path, path)


class ClientExitedError(Exception):
    """The client ended without an answer, as it does when it refuses its configuration."""


class Session:
    """A client that takes one JSON message to a line."""

    def __init__(self, home: Home, command: list[str]) -> None:
        self.process = home.start(command)
        self.count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate("", timeout=PATIENCE_IN_SECONDS)

    def exchange(self, message: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Sends a message, and gives those that follow."""
        assert self.process.stdin
        assert self.process.stdout
        try:
            print(json.dumps(message), file=self.process.stdin, flush=True)
        except BrokenPipeError:
            raise ClientExitedError from None
        while line := self.process.stdout.readline():
            if line.startswith("{"):
                yield json.loads(line)
        raise ClientExitedError


class Claude(Session):
    def __init__(self, home: Home, *options: str) -> None:
        super().__init__(home, [*CLAUDE_SESSION, *options])

    def ask(self, subtype: str, **fields: object) -> dict[str, Any]:
        self.count += 1
        request = {"request_id": str(self.count), "request": {"subtype": subtype, **fields}}
        messages = self.exchange({"type": "control_request", **request})
        reply = next(it["response"] for it in messages if it["type"] == "control_response")
        if reply["subtype"] != "success":
            raise ValueError(f"Claude Code did not answer {subtype}: {reply}")
        return reply.get("response", {})


class Codex(Session):
    def __init__(self, home: Home) -> None:
        super().__init__(home, ["codex", "app-server"])
        self.notifications: list[dict[str, Any]] = []
        self.ask("initialize", clientInfo={"name": "record", "version": "0"})
        print(json.dumps({"method": "initialized"}), file=self.process.stdin, flush=True)

    def ask(self, method: str, **parameters: object) -> dict[str, Any]:
        """The whole reply, which has a `result` or an `error`."""
        self.count += 1
        for message in self.exchange({"id": self.count, "method": method, "params": parameters}):
            if message.get("id") == self.count:
                return message
            self.notifications.append(message)
        raise ClientExitedError


def version(program: str) -> str:
    with scratch_home() as home:
        found = re.search(r"\d+\.\d+\.\d+", home.run(program, "--version").stdout)
    if not found:
        raise ValueError(f"{program} did not tell its version")
    return found[0]
