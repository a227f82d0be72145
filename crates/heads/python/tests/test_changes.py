import pytest

import heads


def test_diff_finds_a_rotated_token(where):
    with pytest.raises(FileNotFoundError, match="no snapshot"):
        heads.diff(**where, trust="owner")
    state = where["home"] / ".claude.json"
    state.write_text('{"mcpServers": {"db": {"command": "db-mcp", "env": {"KEY": "CANARY-1"}}}}')
    assert heads.snapshot("base", **where, trust="owner")["name"] == "base"
    assert heads.diff(**where, trust="owner")["ok"]

    state.write_text(state.read_text().replace("CANARY-1", "CANARY-2"))
    diff = heads.diff(**where, trust="owner", since="base")
    assert [(it["name"], it["fields"][0]["name"]) for it in diff["changes"]] == [("db", "env KEY")]
    assert "CANARY" not in repr(diff)


def test_wrong_calls_are_refused(where):
    for function in (heads.snapshot, heads.diff):
        with pytest.raises(PermissionError):
            function(**where, trust="anyone")
    with pytest.raises(ValueError, match="snapshot's name"):
        heads.snapshot("../up", **where, trust="owner")
    with pytest.raises(ValueError, match="two accounts"):
        heads.diff("claude", **where, trust="owner")
