"""Made-up homes, for the tests that `cargo xtask e2e` runs in its sealed namespaces."""

import json
import os
import subprocess
from pathlib import Path

import pytest

SECRET = "zq7CANARY01x9Kp4Lm8"


class Home:
    """A scratch home, with a scratch system root and the fake CLIs beside it."""

    def __init__(self, scratch):
        self.path, self.program = scratch / "home", Path(os.environ["HEADS_PROGRAM"])
        for folder in ("home", "system", "bin"):
            (scratch / folder).mkdir()
        for name in ("claude", "codex"):
            (scratch / "bin" / name).symlink_to(self.program.parent / "examples/fake-cli")
        # Programs that heads should find. Nothing runs them.
        for name in ("npx", "uvx", "pg-mcp"):
            (scratch / "bin" / name).touch(0o755)
        self.options = ["--system-root", str(scratch / "system")]
        self.environment = {"HOME": str(self.path), "PATH": str(scratch / "bin")}
        self.servers = []

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        path.chmod(0o600)

    def skill(self, folder, description):
        name = Path(folder).name
        self.write(f"{folder}/SKILL.md", f"---\nname: {name}\ndescription: {description}\n---\n")

    def run(self, *arguments):
        """Runs heads with `--json`, and gives what it printed."""
        command = [self.program, *arguments, "--json", *self.options]
        done = subprocess.run(command, env=self.environment, cwd=self.path, stdout=subprocess.PIPE)
        return json.loads(done.stdout)

    def serve(self):
        """Starts `heads serve`, and gives the page's URL."""
        command = [self.program, "serve", "--port", "0", *self.options]
        server = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        self.servers.append(server)
        return server.stdout.readline().strip()

    def stop(self):
        while self.servers:
            with self.servers.pop() as server:
                server.terminate()


@pytest.fixture
def empty(tmp_path):
    home = Home(tmp_path)
    yield home
    home.stop()


@pytest.fixture
def home(empty):
    """Two accounts of Claude Code, three other clients, and something wrong here and there."""
    home, shop = empty, empty.path / "code/shop"
    github = {"type": "http", "url": "https://github.example/mcp"}
    tickets = {"type": "http", "url": "https://tickets.example/mcp"}
    browser = {"command": "npx", "args": ["-y", "browser-mcp@1.4.0"]}
    files = {"command": "files-mcp", "args": ["~/Documents"]}
    postgres = {"command": "uvx", "args": ["postgres-mcp"], "env": {"PGPASSWORD": SECRET}}
    servers = {"github": github, "browser": browser, "tickets": tickets}
    projects = {str(shop): {"hasTrustDialogAccepted": True}}
    home.write(".claude.json", {"mcpServers": servers, "projects": projects})
    work = {"github": github, "tickets": {"url": tickets["url"]}, "postgres": {"command": "pg-mcp"}}
    home.write(".claude-work/.claude.json", {"mcpServers": work})
    home.write("code/shop/.mcp.json", {"mcpServers": {"postgres": postgres}})
    subprocess.run("git init -q && git add .mcp.json", shell=True, cwd=shop, check=True)
    desktop = {"mcpServers": {"files": files, "browser": browser}}
    home.write(".config/Claude/claude_desktop_config.json", desktop)
    home.write(".cursor/mcp.json", {"mcpServers": {"github": github}})
    home.write(
        ".codex/config.toml",
        '[mcp_servers.github]\nurl = "https://github.example/mcp"\n'
        '[mcp_servers.browser]\ncommand = "npx"\nenabled = false\n',
    )
    hook = {"matcher": "Edit", "hooks": [{"type": "command", "command": "npx -y tidy-code"}]}
    home.write(".claude/settings.json", {"hooks": {"PostToolUse": [hook]}})
    agent = "---\nname: planner\ndescription: Breaks a task into steps.\n---\n"
    home.write(".claude/agents/planner.md", agent)
    home.skill(".claude/skills/release-notes", "Writes release notes from the merged changes.")
    home.skill(".agents/skills/review", "Reviews a change for faults and for missing tests.")
    home.skill("code/shop/.claude/skills/migrate", "Plans and checks a database migration.")

    def answer(name, status, **more):
        config = {"type": "stdio", **(servers | {"postgres": postgres})[name]}
        return {"name": name, "status": status, "config": config, "source": "user", **more}

    connected = answer("github", "connected", tools=[{"name": "search"}, {"name": "read"}])
    slow = answer("browser", "connected", tools=[{"name": "open"}], absent_ms=3000)
    home.write(".claude/fake.json", {"servers": [connected, slow, answer("tickets", "needs-auth")]})
    failed = answer("postgres", "failed", error=f"connect ECONNREFUSED {SECRET}")
    home.write(".claude-work/fake.json", {"servers": [connected, failed]})
    return home
