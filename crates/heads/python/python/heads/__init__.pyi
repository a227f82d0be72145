import subprocess
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, overload

from heads import _documents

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

__version__: str

@overload
def scan(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    kind: Literal["servers", "skills", "plugins", "hooks", "agents", "settings", "files"]
    | None = None,
    state: str | None = None,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Listing: ...
@overload
def scan(
    home: _Path | None = None,
    *,
    trust: Literal["anyone"],
    kind: None = None,
    state: None = None,
    folder: None = None,
    client: None = None,
    account: None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Summary: ...
@overload
def doctor(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Doctor: ...
@overload
def doctor(
    home: _Path | None = None,
    *,
    trust: Literal["anyone"],
    folder: None = None,
    client: None = None,
    account: None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.DoctorCounts: ...
@overload
def accounts(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    mcp: bool = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Accounts: ...
@overload
def accounts(
    home: _Path | None = None,
    *,
    trust: Literal["anyone"],
    mcp: bool = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.AccountCounts: ...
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
) -> _documents.Why: ...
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
) -> _documents.Check: ...
def snapshot(
    name: str | None = None,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Snapshot: ...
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
) -> _documents.Diff: ...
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
) -> _documents.Secrets: ...
def review(
    folder: _Path = ".",
    *,
    trust: Literal["owner"],
    base: _Path | None = None,
    home: _Path | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Review: ...
def context(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Context: ...
def status(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Overview: ...
def summary(
    home: _Path | None = None,
    *,
    trust: Literal["owner", "anyone"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Summary: ...
@overload
def health(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    deep: bool = False,
    share: Literal[False] = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Health: ...
@overload
def health(
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    deep: bool = False,
    share: Literal[True],
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.SharedHealth: ...
def account(
    name: str,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    mcp: bool = False,
    timeout: float | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Account: ...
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
) -> _documents.Account: ...
def remove_account(
    name: str,
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> _documents.Account: ...
def run_as(
    name: str,
    command: Sequence[_Path],
    home: _Path | None = None,
    *,
    trust: Literal["owner"],
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
    **options: Any,  # noqa: ANN401
) -> subprocess.CompletedProcess[Any]: ...
def scan_for_hz(
    home: _Path | None = None,
    *,
    only_active: bool = False,
    folder: _Path | None = None,
    client: str | None = None,
    account: str | None = None,
    system_root: _Path | None = None,
    allow_links_into: Sequence[_Path] = (),
) -> dict[str, Any]: ...
