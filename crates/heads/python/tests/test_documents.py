import json
import os
import subprocess
from pathlib import Path

import pytest

import heads

PROGRAM = os.environ.get("HEADS_PROGRAM")


@pytest.mark.skipif(not PROGRAM, reason="HEADS_PROGRAM does not name the built program")
@pytest.mark.parametrize(
    ("function", "arguments", "command"),
    [
        (heads.scan, {}, "list"),
        (heads.scan, {"client": "codex"}, "list --client codex"),
        (heads.scan, {"account": "claude"}, "list --account claude"),
        (heads.scan, {"folder": "acme-shop"}, "list --in acme-shop"),
        (heads.scan, {"trust": "anyone"}, "summary"),
        (heads.scan, {"kind": "skills"}, "list skills"),
        (heads.scan, {"kind": "servers", "state": "active"}, "list servers --state active"),
        (heads.status, {"folder": "acme-shop"}, "status --in acme-shop"),
        (heads.summary, {"client": "codex"}, "summary --client codex"),
        (heads.health, {}, "health"),
        (heads.account, {"name": "codex"}, "accounts show codex"),
        (heads.doctor, {}, "doctor"),
        (heads.why, {"name": "acme-cart", "folder": "acme-shop"}, "why acme-cart --in acme-shop"),
        (heads.secrets, {}, "secrets"),
        (heads.secrets, {"files": [".claude.json", "absent"]}, "secrets .claude.json absent"),
        (heads.accounts, {}, "accounts"),
        (heads.diff, {"a": "claude", "b": "codex"}, "diff claude codex"),
        (heads.context, {"folder": "acme-shop"}, "context --in acme-shop"),
        (heads.review, {"folder": "acme-shop"}, "review acme-shop"),
        (heads.review, {"folder": "acme-shop", "base": "."}, "review acme-shop --base ."),
        (heads.check, {"name": "acme-db"}, "check acme-db"),
    ],
)
def test_result_is_what_the_program_prints(where, function, arguments, command):
    options = ["--json", "--home", where["home"], "--system-root", where["system_root"]]
    printed = subprocess.run([PROGRAM, *command.split(), *options], stdout=subprocess.PIPE)
    assert function(**where, **{"trust": "owner", **arguments}) == json.loads(printed.stdout)


def test_owner_gets_names_and_no_secret(where):
    listing = heads.scan(**where, trust="owner")
    names = {server["name"] for server in listing["servers"]}
    assert names == {"acme-db", "acme-live", "acme-cart", "acme-docs"}
    assert "CANARY" not in repr(listing)


def test_locator_leads_to_the_entry(where):
    locator = heads.why("acme-db", **where, trust="owner")["servers"][0]["locator"]
    entry = json.loads(Path(locator["file"]).expanduser().read_text())
    for key in locator["keys"]:
        entry = entry[key]
    assert entry["env"] == {"API_KEY": "zq7CANARY01x9Kp"}


def test_staged_secrets_need_a_repository(where):
    with pytest.raises(FileNotFoundError, match="not in a git repository"):
        heads.secrets(**where, trust="owner", staged=True)
    (where["home"] / ".git").mkdir()
    assert "index" in heads.secrets(**where, trust="owner", staged=True)["covered"]


def test_anyone_gets_counts_and_no_name(where):
    summary, doctor, accounts = (
        ask(**where, trust="anyone") for ask in (heads.scan, heads.doctor, heads.accounts)
    )
    assert summary["servers"] == {"code-user": 2, "code-project": 1, "codex-user": 1}
    assert doctor["skipped"] == {"invalid": 1}
    assert accounts["accounts"] == {"claude": 1, "codex": 1}
    assert "acme" not in repr([summary, doctor, accounts])


def test_home_is_the_process_s_own_by_default(where):
    assert len(heads.scan(system_root=where["system_root"], trust="owner")["servers"]) == 4


def test_link_is_followed_only_where_allowed(where, tmp_path):
    outside = tmp_path / "dotfiles"
    outside.mkdir()
    (outside / "SKILL.md").write_text("---\nname: linked\ndescription: Is linked.\n---\n")
    (where["home"] / ".claude/skills/linked").symlink_to(outside)
    for allowed in ([], [outside]):
        skills = heads.scan(**where, trust="owner", allow_links_into=allowed)["skills"]
        assert any(skill["name"] == "linked" for skill in skills) == bool(allowed)


@pytest.mark.parametrize("function", [heads.scan, heads.doctor, heads.accounts])
def test_trust_must_be_said(where, function):
    with pytest.raises(TypeError, match="trust"):
        function(**where)
    for trust in ("Owner", "", None, True):
        with pytest.raises(ValueError, match="trust must be"):
            function(**where, trust=trust)


def test_anyone_cannot_confirm_a_name(where):
    with pytest.raises(PermissionError):
        heads.why("acme-db", **where, trust="anyone")
    with pytest.raises(PermissionError):
        heads.check(**where, trust="anyone")
    with pytest.raises(PermissionError):
        heads.context(**where, trust="anyone")
    with pytest.raises(PermissionError):
        heads.scan(**where, trust="anyone", state="active")
    for function in (heads.scan, heads.doctor, heads.summary):
        for narrowed in ({"folder": "acme-shop"}, {"account": "claude"}, {"client": "codex"}):
            with pytest.raises(PermissionError):
                function(**where, trust="anyone", **narrowed)


def test_errors_are_ordinary_and_name_their_cause(where):
    missing = where | {"home": where["home"] / "acme-gone"}
    with pytest.raises(FileNotFoundError, match="acme-gone"):
        heads.scan(**missing, trust="owner")
    with pytest.raises(FileNotFoundError) as raised:
        heads.scan(**missing, trust="anyone")
    assert "acme" not in str(raised.value)
    with pytest.raises(ValueError, match="no such client"):
        heads.scan(**where, trust="owner", client="emacs")
    with pytest.raises(ValueError, match="no account"):
        heads.scan(**where, trust="owner", account="nobody")
    with pytest.raises(ValueError, match="kind: unknown value: expected one of server"):
        heads.scan(**where, trust="owner", kind="themes")
    with pytest.raises(ValueError, match="state: unknown value: expected one of active"):
        heads.scan(**where, trust="owner", state="on")
    with pytest.raises(ValueError, match="timeout"):
        heads.accounts(**where, trust="owner", timeout=-1)
    with pytest.raises(TypeError):
        heads.scan(**where, trust="owner", allow_links_into="/one/path")
