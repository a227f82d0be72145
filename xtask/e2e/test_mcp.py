"""`heads mcp` with the official SDK's client, and with the real Claude Code and Codex."""

import asyncio
import json
import os
import subprocess

import pytest
from mcp import Client, StdioServerParameters


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_sdk_client_calls_each_tool(home, mode):
    arguments = ["mcp", "--allow-probe", *home.options]
    server = StdioServerParameters(command=str(home.program), args=arguments, env=home.environment)

    async def session():
        # The client checks each result against the tool's output schema.
        async with Client(server, mode=mode) as client:
            assert client.server_info.name == "heads"
            names = [tool.name for tool in (await client.list_tools()).tools]
            results = {name: await client.call_tool(name, {}) for name in names}
            results["probe"] = await client.call_tool("list_accounts", {"mcp": True})
            assert (await client.call_tool("summary", {"name": "tickets"})).is_error
            return {name: result.structured_content for name, result in results.items()}

    counts = asyncio.run(session())
    assert list(counts) == ["summary", "doctor", "list_accounts", "probe"]
    assert counts["summary"]["servers"]["code-user"] == 6
    assert counts["doctor"]["ok"]
    assert counts["list_accounts"]["accounts"] == {"claude": 2, "codex": 1}
    assert counts["probe"]["mcp"] == {"connected": 3, "needs_auth": 1, "failed": 1}
    assert not any(name in repr(counts) for name in ("tickets", "claude-work", "shop", "CANARY"))


def test_lines_in_the_manual_add_it_to_the_real_clients(empty):
    path = f"{empty.program.parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"HOME": str(empty.path), "PATH": path}

    def run(line, *more):
        command = [*line.split(), *more]
        return subprocess.check_output(command, env=environment, cwd=empty.path, text=True)

    run("claude mcp add --scope user heads -- heads mcp", *empty.options)
    run("codex mcp add heads -- heads mcp", *empty.options)
    (line,) = (line for line in run("claude mcp list").splitlines() if line.startswith("heads:"))
    assert line.endswith(" Connected")

    listed = json.loads(run("heads list --json", *empty.options))["servers"]
    assert [(row["client"], row["status"]) for row in listed] == [
        ("claude-code", "self"),
        ("codex", "self"),
    ]
    for account in json.loads(run("heads accounts --mcp --json", *empty.options))["accounts"]:
        (server,) = account["mcp"]["servers"]
        assert (server["state"], server["tools"]) == ("connected", 3)


def test_sdk_client_gets_the_cause_and_fix_of_an_invalid_server(empty):
    entries = {"docs": {"url": "https://docs.test/mcp", "headers": {"X-Key": "CANARY-header"}}}
    (empty.path / ".claude.json").write_text(json.dumps({"mcpServers": entries}, indent=1))
    arguments = ["mcp", "--allow-names", *empty.options]
    server = StdioServerParameters(
        command=str(empty.program), args=arguments, env=empty.environment, cwd=empty.path
    )

    async def session():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["status", "health", "why", "list", "review"]
            return (await client.call_tool("why", {"name": "docs"})).structured_content

    (row,) = asyncio.run(session())["servers"]
    assert (row["state"], row["file"], row["line"]) == ("invalid", "~/.claude.json", 3)
    assert '"type": "http"' in row["reason"]["message"]
    assert "~/.claude.json" in row["fix"]
    assert "CANARY" not in repr(row)
