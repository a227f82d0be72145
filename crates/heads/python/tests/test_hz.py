import json

import pytest

import heads


@pytest.fixture
def found(where):
    managed = where["system_root"] / "etc/claude-code/managed-mcp.json"
    managed.parent.mkdir(parents=True)
    managed.write_text(json.dumps({"mcpServers": {"acme-audit": {"command": "audit-mcp"}}}))
    return heads.scan_for_hz(**where)


def test_rows_and_values_are_those_that_hz_knows(found):
    transports = {server["name"]: server["transport"] for server in found["servers"]}
    assert transports == {"acme-db": "stdio", "acme-live": "unknown", "acme-cart": "stdio"}
    assert [skill["name"] for skill in found["skills"]] == ["acme-tidy"]
    assert "shows 3 more" in found["next"][-1]


def test_only_active_keeps_what_loads_for_one_account(where, monkeypatch):
    work = where["home"] / ".claude-work"
    work.mkdir()
    (work / ".claude.json").write_text('{"mcpServers": {"acme-work": {"command": "work-mcp"}}}')
    (where["home"] / "acme-shop/.claude/settings.json").unlink()

    def names(**arguments):
        found = heads.scan_for_hz(**where | arguments)
        return {row["name"] for row in found["servers"] + found["skills"]}

    own = {"acme-db", "acme-live", "acme-tidy"}
    # The project's server still waits for approval.
    assert names() == own | {"acme-cart", "acme-work"}
    assert names(only_active=True) == names(only_active=True, folder="acme-shop") == own
    assert names(only_active=True, account="claude-work") == {"acme-work"}
    assert (
        "2 more, which are not active" in heads.scan_for_hz(**where, only_active=True)["next"][-2]
    )
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(work))
    assert names(only_active=True, home=None) == {"acme-work"}


def test_hz_s_own_model_holds_all_of_it(found, where):
    hz = pytest.importorskip("heinzel.modules.system.claude", reason="hz is not installed")
    assert found["skipped"]
    assert hz.ClaudeScan.model_validate(found).model_dump() == found
    with pytest.raises(ValueError, match="validation error"):
        hz.ClaudeScan.model_validate(heads.scan(**where, trust="owner"))
