"""`heads secrets` under the real pre-commit, and its fixes under the real Claude Code and Codex."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HEADS = Path(os.environ["HEADS_PROGRAM"])
HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
TOKEN = "ghp" + "_r8Tq2CANARY27Lm9Xv4Kd7Wz1Bn6Hy3Fs0Pj"
LEAKY, CLEAN = json.dumps({"env": {"GITHUB_TOKEN": TOKEN}}), "{}"


@pytest.fixture
def run(tmp_path):
    """Runs a program in `app`, in a scratch home. `heads` gets a scratch system root."""
    for folder in ("app", "bin", "system", ".codex"):
        (tmp_path / folder).mkdir()
    wrapper = tmp_path / "bin/heads"
    wrapper.write_text(f'#!/bin/sh\nexec "{HEADS}" --system-root "{tmp_path}/system" "$@"\n')
    wrapper.chmod(0o755)
    (tmp_path / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
    path = f"{tmp_path}/bin:{os.environ['PATH']}"
    env = {**os.environ, "HOME": str(tmp_path), "PATH": path, "GIT_CONFIG_NOSYSTEM": "1"}

    def run(command, status=0, **variables):
        done = subprocess.run(
            command.split(),
            cwd=tmp_path / "app",
            env=env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + (done.stderr if status else "")

    return run


def install(run, home, hook):
    """Installs the hook from a repository that holds the shipped file."""
    (home / "source").mkdir()
    shutil.copy(HOOKS, home / "source")
    for command in ("init", "add .", "commit -m hooks"):
        run(f"git -C ../source {command}")
    revision = run("git -C ../source rev-parse HEAD").strip()
    source = {"repo": str(home / "source"), "rev": revision, "hooks": [{"id": hook}]}
    (home / "app/.pre-commit-config.yaml").write_text(json.dumps({"repos": [source]}))
    for command in ("git init", "git add .", "pre-commit install"):
        run(command)


def test_hook_stops_each_commit_that_holds_a_secret_and_no_other(run, tmp_path):
    install(run, tmp_path, "heads-secrets")
    settings = tmp_path / "app/.claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(LEAKY)
    run("git add .")
    said = run("git commit -m staged", 1)
    assert "GITHUB_TOKEN" in said
    assert "CANARY" not in said
    assert "Revoke" not in said

    settings.write_text(CLEAN)
    assert "GITHUB_TOKEN" in run("git commit -m forgot-to-add", 1)

    (tmp_path / "app/.gitignore").write_text("settings.local.json\n")
    settings.with_name("settings.local.json").write_text(LEAKY)
    run("git add .")
    run("git commit -m clean")

    settings.write_text(LEAKY)
    for command in ("git commit -am all", "git commit -m only .claude/settings.json"):
        assert "GITHUB_TOKEN" in run(command, 1)

    (tmp_path / "app/.heads-accepted").write_text(".claude/settings.json: env GITHUB_TOKEN\n")
    run("git add .")
    run("git commit -m accepted")
    run("pre-commit run --all-files")


def test_hook_for_named_files_finds_a_file_under_any_name(run, tmp_path):
    install(run, tmp_path, "heads-secrets-files")
    (tmp_path / "app/claude-work.json").write_text(LEAKY)
    run("git add .")
    assert "claude-work.json" in run("git commit -m leak", 1)


def findings(run):
    return json.loads(run("heads secrets --json", 1))["findings"]


def variables(found):
    names = [re.search(r"[Ss]et (\w+) in your environment", it["fix"])[1] for it in found]
    assert len(set(names)) == len(names)
    return dict.fromkeys(names, "made-up")


def test_claude_code_loads_its_file_after_each_fix(run, tmp_path):
    address = "http://127.0.0.1:9/mcp"
    servers = {
        "a": {"command": "true", "args": ["--token", TOKEN], "env": {"API_KEY": TOKEN}},
        "b": {"command": "true", "env": {"API_KEY": f"${{OLD:-{TOKEN}}}"}},
        "c": {"type": "http", "url": address, "headers": {"Authorization": f"Bearer {TOKEN}"}},
        "d": {"type": "http", "url": f"{address}?key={TOKEN}"},
    }
    file = tmp_path / ".claude.json"
    lines = json.dumps({"mcpServers": servers}, indent=1).split("\n")
    file.write_text("\n".join(lines))
    found = findings(run)
    assert len(found) == 5
    for finding in found:
        reference, what = re.match(r"Put (\S+) in place of the (\w+)", finding["fix"]).groups()
        old = TOKEN if what == "secret" else f"${{OLD:-{TOKEN}}}"
        lines[finding["line"] - 1] = lines[finding["line"] - 1].replace(old, reference)
    file.write_text("\n".join(lines))
    run("heads secrets")
    listed = run("claude mcp list", **variables(found))
    assert re.findall(r"^(\w): ", listed, re.M) == list(servers)
    assert "Missing" not in listed


CODEX = """\
[mcp_servers.a]
command = "true"
[mcp_servers.a.env]
API_KEY = "TOKEN"
DB_PASSWORD = "TOKEN"
[mcp_servers.b]
command = "true"
env_vars = ["LANG"]
env.API_KEY = "TOKEN"
[mcp_servers.c]
url = "http://127.0.0.1:9/mcp"
[mcp_servers.c.http_headers]
Authorization = "Bearer TOKEN"
X-Api-Key = "TOKEN"
[mcp_servers.d]
url = "http://127.0.0.1:9/mcp"
bearer_token = "TOKEN"
"""


def put(text, fix):
    """Puts the fix's line below its table, or adds to the list that the server has already."""
    key, value, table = re.search(r"Put `(\w+) = (.*?)` .*? directly below `(.*?)`", fix).groups()
    before, rest = text.split(f"{table}\n")
    if f"{key} = [" in rest.split("\n[")[0]:
        return f"{before}{table}\n" + rest.replace(f"{key} = [", f"{key} = {value[:-1]}, ", 1)
    return f"{before}{table}\n{key} = {value}\n{rest}"


def test_codex_loads_its_file_after_each_fix(run, tmp_path):
    file = tmp_path / ".codex/config.toml"
    # Equal values may share a variable, so each is another.
    file.write_text(re.sub("TOKEN", lambda match: f"{TOKEN}{match.start()}", CODEX))
    found = findings(run)
    assert len(found) == 6
    assert all(it["fix"].startswith("Remove it.") for it in found)
    lines = dict(enumerate(file.read_text().splitlines(keepends=True), 1))
    for finding in found:
        del lines[finding["line"]]
    text = "".join(lines.values())
    for finding in found:
        text = put(text, finding["fix"])
    file.write_text(text)
    run("heads secrets")
    listed = json.loads(run("codex mcp list --json", **variables(found)))
    a, b, c, d = (server["transport"] for server in listed)
    assert (set(a["env_vars"]), set(b["env_vars"])) == (
        {"A_API_KEY", "DB_PASSWORD"},
        {"B_API_KEY", "LANG"},
    )
    assert c["env_http_headers"] == {"X-Api-Key": "C_TOKEN_2"}
    assert (c["bearer_token_env_var"], d["bearer_token_env_var"]) == ("C_TOKEN", "D_TOKEN")
