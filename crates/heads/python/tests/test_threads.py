"""A long call leaves Python running, and Ctrl-C ends it."""

import os
import signal
import sys
import threading
import time

import pytest

import heads


@pytest.fixture
def hanging_claude(where, tmp_path):
    """A `claude` that never answers. Gives the file in which each run notes its process."""
    ids, program = tmp_path / "ids", tmp_path / "bin/claude"
    program.write_text(f"#!/bin/sh\necho $$ >> '{ids}'\nexec /bin/sleep 120\n")
    program.chmod(0o755)
    return ids


def test_scan_releases_the_gil(where):
    # With switches this rare, the other thread runs only when the GIL is given up on purpose.
    go, ran, usual = threading.Event(), [], sys.getswitchinterval()
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    thread.start()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(heads.scan(**where, trust="owner") and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(usual)
        thread.join()


@pytest.mark.parametrize("trust", ["owner", "anyone"])
def test_nothing_is_started_unless_asked(where, hanging_claude, trust):
    heads.accounts(**where, trust=trust)
    assert not hanging_claude.exists()
    assert "probe_failed" in repr(heads.accounts(**where, trust=trust, mcp=True, timeout=1))
    assert hanging_claude.exists()


def test_ctrl_c_ends_a_probe_and_its_processes(where, hanging_claude):
    def interrupt():
        while not hanging_claude.exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    # A process that was started in the background ignores the signal.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        heads.accounts(**where, trust="owner", mcp=True, timeout=100)
    signal.signal(signal.SIGINT, usual)
    for process in hanging_claude.read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(process), 0)
