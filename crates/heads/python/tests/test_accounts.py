import pytest

import heads


def test_account_is_added_used_and_removed(where):
    owner = {**where, "trust": "owner"}
    folder = where["home"] / "acme-work"
    folder.mkdir()
    assert heads.add_account("work", **owner, runner="claude", dir=folder)["dir"] == "~/acme-work"
    assert heads.account("work", **owner)["runner"] == "claude"

    # A folder called heads beside the caller must not be taken for the module.
    (where["home"] / "heads").mkdir()
    (where["home"] / "heads/__init__.py").write_text("raise SystemExit('the wrong heads')")
    command = ["/bin/sh", "-c", 'echo "$CLAUDE_CONFIG_DIR"; exit 7']
    ran = heads.run_as("work", command, **owner, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (7, f"{folder}\n")

    assert heads.remove_account("work", **owner)["name"] == "work"
    with pytest.raises(ValueError, match="no account"):
        heads.account("work", **owner)
    with pytest.raises(ValueError, match="no account"):
        heads.run_as("work", command, **owner)


def test_wrong_calls_are_refused(where):
    owner = {**where, "trust": "owner"}
    with pytest.raises(ValueError, match="runner: unknown value: expected one of claude, codex"):
        heads.add_account("work", **owner, runner="emacs", dir="~/work")
    with pytest.raises(ValueError, match="variable") as raised:
        heads.add_account("work", **owner, runner="claude", dir="~/work", token_env="a=CANARY")
    assert "CANARY" not in str(raised.value)
    with pytest.raises(TypeError, match="list"):
        heads.run_as("claude", "echo hello", **owner)
    for call in (
        lambda **rest: heads.add_account("work", runner="claude", dir="~/work", **rest),
        lambda **rest: heads.run_as("claude", ["/bin/true"], **rest),
        lambda **rest: heads.account("claude", **rest),
        lambda **rest: heads.remove_account("claude", **rest),
        heads.health,
        heads.status,
    ):
        with pytest.raises(PermissionError):
            call(**where, trust="anyone")
