"""The MCP servers, skills and plugins of Claude, Codex and other clients, and never a secret.

Each function returns, as dicts and lists, what the `heads` program prints with `--json`.

`trust` says who will see the result, and has no default. "owner" gets names and paths. "anyone"
gets counts alone, and no filter, since a count for one name would confirm that name.

The other arguments are the program's options: `home` is `--home`, `folder` is `--in`, and so on.
A bad file is no error: it is listed under "skipped".
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from os import PathLike, fspath
from os.path import dirname
from typing import Any, Literal, TypeAlias

from heads import _hz
from heads._native import Computer as _Computer
from heads._native import __version__

__all__ = [
    "__version__",
    "account",
    "accounts",
    "add_account",
    "check",
    "context",
    "diff",
    "doctor",
    "health",
    "remove_account",
    "review",
    "run_as",
    "scan",
    "scan_for_hz",
    "secrets",
    "snapshot",
    "status",
    "summary",
    "why",
]

_Path: TypeAlias = str | PathLike[str]
_Trust: TypeAlias = Literal["owner", "anyone"]

_RUN_PROGRAM = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import heads.__main__ as m; m.main()"
)


def scan(
    home: _Path | None = None,
    *,
    trust: _Trust,
    kind: Literal["servers", "skills", "plugins", "hooks", "agents", "settings", "files"]
    | None = None,
    state: str | None = None,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """What is configured, each row with its state: `heads list`, or for anyone `heads summary`."""
    computer, filters = _Computer(home, system_root, allow_links_into), (folder, client, account)
    if _is_owner(trust, (*filters, kind, state)):
        return _load(computer.list(filters, kind, state))
    return _load(computer.summary_counts())


def doctor(
    home: _Path | None = None,
    *,
    trust: _Trust,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Whether every file could be read. For anyone, "skipped" maps a code to a count."""
    computer, filters = _Computer(home, system_root, allow_links_into), (folder, client, account)
    if _is_owner(trust, filters):
        return _load(computer.doctor(filters))
    return _load(computer.doctor_counts())


def why(
    name: str,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Why `name` does or does not load in `folder`, which by default is the working folder."""
    if not _is_owner(trust):
        raise PermissionError('why needs trust="owner": any answer would confirm a name')
    computer = _Computer(home, system_root, allow_links_into)
    return _load(computer.why(name, (folder, client, account)))


def check(
    name: str | None = None,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Whether the servers that load in `folder` connect, or only the one called `name`.

    Each row has its tools and the listing's `id`. `not_checked` has the servers that were not
    started, and `clients` what each client says of its own files.

    This starts those servers, through the clients' own CLIs, for up to `timeout` seconds. Ctrl-C
    ends them all before `KeyboardInterrupt` is raised.
    """
    if not _is_owner(trust):
        raise PermissionError('check needs trust="owner": it starts servers, and names them')
    computer = _Computer(home, system_root, allow_links_into)
    return _load(computer.check(name, (folder, client, account), timeout))


def snapshot(
    name: str | None = None,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Saves what is configured now, for `diff`. An earlier snapshot called `name` is replaced."""
    if not _is_owner(trust):
        raise PermissionError('snapshot needs trust="owner": it writes a file, and names it')
    return _load(_Computer(home, system_root, allow_links_into).snapshot(name))


def diff(
    a: str | None = None,
    b: str | None = None,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    since: str | None = None,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """What changed since the newest snapshot, or the one called `since`.

    With `a` and `b`, how those two accounts or clients differ.
    """
    if not _is_owner(trust):
        raise PermissionError('diff needs trust="owner": it names what changed')
    computer, filters = _Computer(home, system_root, allow_links_into), (folder, client, account)
    if a is None and b is None:
        return _load(computer.diff(since, filters))
    if a is None or b is None or since is not None:
        raise ValueError("name two accounts or clients, or else a snapshot with since=")
    return _load(computer.diff_between(a, b, filters))


def review(
    folder: _Path = ".",
    *,
    trust: Literal["owner"],
    base: _Path | None = None,
    home: _Path | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """What the project, plugin or marketplace in `folder` would run and allow, and its mistakes.

    With `base`, only how it differs from that folder. Nothing outside the two is read, so `home`
    only says what a leading `~` in their paths means.
    """
    if not _is_owner(trust):
        raise PermissionError('review needs trust="owner": it names files and programs')
    return _load(_Computer(home, system_root, allow_links_into).review(folder, base))


def context(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """What the skills, subagents and plugins that load in `folder` put into the model's context."""
    if not _is_owner(trust):
        raise PermissionError('context needs trust="owner": it names skills and plugins')
    computer = _Computer(home, system_root, allow_links_into)
    return _load(computer.context((folder, client, account)))


def accounts(
    home: _Path | None = None,
    *,
    trust: _Trust,
    mcp: bool = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """The accounts of Claude Code and Codex, and what needs attention.

    `mcp=True` probes, at either trust: it runs each account's CLI, which starts every server, for
    up to `timeout` seconds. Ctrl-C ends them all before `KeyboardInterrupt` is raised.
    """
    computer = _Computer(home, system_root, allow_links_into)
    ask = computer.accounts if _is_owner(trust) else computer.account_counts
    return _load(ask(mcp, timeout))


def secrets(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    files: Sequence[_Path] | None = None,
    staged: bool = False,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Where plain-text secrets seem to sit: in all clients' files, in `files`, or in git's index.

    A file that could not be read is under "skipped", so a hook must look at that too.
    """
    if not _is_owner(trust):
        raise PermissionError('secrets needs trust="owner": a finding names its file')
    if staged and files is not None:
        raise ValueError("give files or staged=True, not both")
    computer = _Computer(home, system_root, allow_links_into)
    return _load(computer.secrets(files, staged, (folder, client, account)))


def status(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Totals, who has which server, what needs attention, and what loads in `folder`."""
    if not _is_owner(trust):
        raise PermissionError('status needs trust="owner": it names servers')
    return _load(_Computer(home, system_root, allow_links_into).status((folder, client, account)))


def summary(
    home: _Path | None = None,
    *,
    trust: _Trust,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Counts, without a name. Only the owner may narrow them."""
    computer, filters = _Computer(home, system_root, allow_links_into), (folder, client, account)
    if _is_owner(trust, filters):
        return _load(computer.summary(filters))
    return _load(computer.summary_counts())


def health(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    deep: bool = False,
    share: bool = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Files, entries, secrets and accounts in one list. `deep=True` starts every server.

    `share=True` gives the problems with no name, path or host, for a public bug report.
    """
    if not _is_owner(trust):
        raise PermissionError('health needs trust="owner": its rows name files and servers')
    computer = _Computer(home, system_root, allow_links_into)
    return _load(computer.health(deep, share, (folder, client, account), timeout))


def account(
    name: str,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    mcp: bool = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """One account: `heads accounts show`. `mcp=True` starts its servers, as in `accounts`."""
    if not _is_owner(trust):
        raise PermissionError('account needs trust="owner": any answer would confirm a name')
    return _load(_Computer(home, system_root, allow_links_into).account(name, mcp, timeout))


def add_account(
    name: str,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    runner: str,
    dir: _Path,
    token_env: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Registers an account. `token_env` is the name of a variable, never the token itself."""
    if not _is_owner(trust):
        raise PermissionError('add_account needs trust="owner": it writes a file')
    computer = _Computer(home, system_root, allow_links_into)
    return _load(computer.add_account(name, runner, dir, token_env))


def remove_account(
    name: str,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """Takes an account out of the registry. Its folder is not touched."""
    if not _is_owner(trust):
        raise PermissionError('remove_account needs trust="owner": it writes a file')
    return _load(_Computer(home, system_root, allow_links_into).remove_account(name))


def run_as(
    name: str,
    command: Sequence[_Path],
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
    **options: Any,  # noqa: ANN401
) -> subprocess.CompletedProcess[Any]:
    """Runs `command` as that account: `heads accounts exec`. `options` go to `subprocess.run`."""
    if not _is_owner(trust):
        raise PermissionError('run_as needs trust="owner": it starts a program')
    if isinstance(command, str):
        raise TypeError("command must be a list of the program and its arguments")
    # An unknown account or a missing home raises here, as it does in the other functions.
    _Computer(home, system_root, allow_links_into).account(name, False, None)
    places = [("home", home), ("system-root", system_root)]
    places += [("allow-links-into", folder) for folder in allow_links_into]
    flags = [f"--{flag}={fspath(path)}" for flag, path in places if path is not None]
    # Without -I, a folder called heads in the working folder would be imported instead.
    program = [sys.executable, "-I", "-c", _RUN_PROGRAM, dirname(dirname(__file__))]
    return subprocess.run([*program, *flags, "accounts", "exec", name, "--", *command], **options)


def scan_for_hz(
    home: _Path | None = None,
    *,
    only_active: bool = False,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """The owner's listing, cut down to the rows and values that hz's `ClaudeScan` can hold.

    hz's rows have no state and no account. `only_active=True` keeps those that load for `account`,
    or else for Claude Desktop and for the account that `claude` would use in this environment.
    """
    computer = _Computer(home, system_root, allow_links_into)
    listing = _load(computer.list((folder, client, account), None, None))
    if only_active:
        listing = _hz.only_active(listing, account or json.loads(computer.claude_account()))
    return _hz.fit(listing)


def _is_owner(trust: str, filters: Sequence[object] = ()) -> bool:
    if trust not in ("owner", "anyone"):
        raise ValueError('trust must be "owner" or "anyone"')
    if trust == "anyone" and any(value is not None for value in filters):
        raise PermissionError('a filter needs trust="owner": a count for one name confirms it')
    return trust == "owner"


def _load(text: str) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(text)
    return document
