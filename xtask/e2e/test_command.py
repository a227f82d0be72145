"""The `heads` command of an installed wheel, which is on PATH, behaves as the program does."""

import json
import os
import pty
import shutil
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

PROGRAM = os.environ["HEADS_PROGRAM"]
COMMAND = shutil.which("heads")


@pytest.fixture
def start(tmp_path):
    """Starts a program in a made-up home, whose `claude` never answers."""
    home, claude, started = tmp_path / "home", tmp_path / "bin/claude", []
    for folder in (home, claude.parent, tmp_path / "system"):
        folder.mkdir()
    (home / ".claude.json").write_text('{"mcpServers": {"acme-db": {"command": "/bin/sh"}}}')
    claude.write_text(f"#!/bin/sh\necho $$ >> '{tmp_path}/ids'\nexec /bin/sleep 120\n")
    claude.chmod(0o755)

    def start(program, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [program, "--system-root", tmp_path / "system", *arguments],
            env={"HOME": home, "PATH": claude.parent, "LANG": "C.UTF-8", "TERM": "xterm"},
            cwd=home,
            # The tests may run in the background, where it is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes | options,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


def finish(process):
    return (*process.communicate(timeout=60), process.returncode)


def test_command_is_the_wheel_s_own():
    assert b"from heads.__main__ import main" in Path(COMMAND).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["status"], 0, b"acme-db"),
        (["list", "--json"], 0, b"acme-db"),
        (["review", "../bin"], 0, b"Found no mistake"),
        (["why", "absent"], 1, b"absent"),
        (["list", "--account", "nobody"], 2, b"no account"),
        (["--json", "--no-such-option"], 2, b"no-such-option"),
        (["list", "--in", b"not-utf-8-\xff"], 2, b"not-utf-8"),
        (["--help"], 0, b"Usage: heads"),
        (["completions", "bash"], 0, b"_heads"),
        (["accounts", "exec", "claude", "--", "/bin/sh", "-c", "echo ran; exit 7"], 7, b"ran"),
        (["accounts", "exec", "claude", "/bin/grep", "SigIgn", "/proc/self/status"], 0, b"SigIgn"),
    ],
)
def test_output_and_status_are_the_program_s(start, arguments, status, shown):
    stdout, stderr, ended = finish(start(COMMAND, *arguments))
    assert ended == status
    assert shown in stdout + stderr
    assert (stdout, stderr, ended) == finish(start(PROGRAM, *arguments))


def test_terminal_is_noticed(start):
    def on_terminal(program):
        screen, terminal = pty.openpty()
        assert start(program, stdout=terminal).wait(timeout=60) == 0
        return os.read(screen, 65536).replace(b"\r", b"")

    assert on_terminal(COMMAND) == on_terminal(PROGRAM) != finish(start(COMMAND))[0]


def test_closed_pipe_is_no_error(start):
    reader, writer = os.pipe()
    os.close(reader)
    assert finish(start(COMMAND, "list", stdout=writer)) == (None, b"", 0)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_signal_ends_a_probe_and_its_processes(start, tmp_path, stop):
    process, ids = start(COMMAND, "accounts", "--mcp", "--timeout", "100"), tmp_path / "ids"
    while process.poll() is None and not (ids.exists() and ids.read_text()):
        time.sleep(0.01)
    process.send_signal(stop)
    assert finish(process) == (b"", b"", 128 + stop)
    for child in ids.read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(child), 0)


def test_serve_answers_until_ctrl_c(start):
    process = start(COMMAND, "serve", "--port", "0")
    port = process.stdout.readline().decode().split("127.0.0.1:")[1].split("/")[0]
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/summary") as answer:
        assert json.load(answer)["servers"] == {"code-user": 1}
    process.send_signal(signal.SIGINT)
    _, stderr, status = finish(process)
    assert (status, b"Traceback" in stderr) == (0, False)


def test_mcp_answers_until_its_input_ends(start):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    process = start(COMMAND, "mcp")
    process.stdin.write(json.dumps(request).encode() + b"\n")
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["result"]["serverInfo"]["name"] == "heads"
    assert finish(process)[2] == 0
