"""The MCP servers, skills and plugins of Claude, Codex and other clients, and never a secret.

Each function returns, as dicts and lists, what the `heads` program prints with `--json`.

`trust` says who will see the result, and has no default. "owner" gets names and paths. "anyone"
gets counts alone, and no filter, since a count for one name would confirm that name.

The other arguments are the program's options: `home` is `--home`, `folder` is `--in`, and so on.
A bad file is no error: it is listed under "skipped".
"""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

from heads import _hz
from heads._native import Computer as _Computer
from heads._native import __version__

__all__ = [
    "__version__",
    "accounts",
    "check",
    "context",
    "diff",
    "doctor",
    "scan",
    "scan_for_hz",
    "secrets",
    "snapshot",
    "why",
]

_Path: TypeAlias = str | PathLike[str]
_Trust: TypeAlias = Literal["owner", "anyone"]


def scan(
    home: _Path | None = None,
    *,
    trust: _Trust,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """The servers, skills and plugins: `heads list`, or for anyone `heads summary`."""
    computer, filters = _Computer(home, system_root, allow_links_into), (folder, client, account)
    return _load(computer.list(filters) if _is_owner(trust, filters) else computer.summary_counts())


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


def scan_for_hz(
    home: _Path | None = None,
    *,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]:
    """The owner's listing, cut down to the rows and values that hz's `ClaudeScan` can hold."""
    computer = _Computer(home, system_root, allow_links_into)
    return _hz.fit(_load(computer.list((folder, client, account))))


def _is_owner(trust: str, filters: Sequence[object] = ()) -> bool:
    if trust not in ("owner", "anyone"):
        raise ValueError('trust must be "owner" or "anyone"')
    if trust == "anyone" and any(value is not None for value in filters):
        raise PermissionError('a filter needs trust="owner": a count for one name confirms it')
    return trust == "owner"


def _load(text: str) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(text)
    return document
