"""A made-up home in which every name holds "acme" and every secret "CANARY"."""

import json

import pytest


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture
def home(tmp_path):
    home = tmp_path / "home"
    project = home / "acme-shop"
    servers = {
        "acme-db": {"command": "db-mcp", "env": {"API_KEY": "zq7CANARY01x9Kp"}},
        "acme-live": {"type": "ws", "url": "wss://acme.example/zq7CANARY02x9Kp"},
    }
    write(home / ".claude.json", {"mcpServers": servers, "projects": {str(project): {}}})
    write(project / ".mcp.json", {"mcpServers": {"acme-cart": {"command": "cart-mcp"}}})
    write(project / ".claude/settings.json", '{"acme": zq7CANARY03x9Kp')
    write(home / ".codex/config.toml", '[mcp_servers.acme-docs]\ncommand = "docs-mcp"\n')
    for folder, name in ((".claude", "acme-tidy"), (".codex", "acme-lint")):
        text = f"---\nname: {name}\ndescription: Does a thing.\n---\n"
        write(home / folder / "skills" / name / "SKILL.md", text)
    return home


@pytest.fixture
def where(home, tmp_path, monkeypatch):
    """The arguments that keep a call inside the scratch folder, where `PATH` leads too."""
    for folder in ("system", "bin"):
        (tmp_path / folder).mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(home)
    return {"home": home, "system_root": tmp_path / "system"}
