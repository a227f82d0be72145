"""The shapes of the results, for type checkers. An enum is a `str`, since values may be added.

`cargo xtask python-types` writes this file from `schemas/`, which describes each field.
"""

from __future__ import annotations

from typing import TypedDict


class _AccountOptional(TypedDict, total=False):
    mcp: Mcp
    skipped: list[Skipped]


class Account(_AccountOptional):
    schema_version: int
    name: str
    runner: str
    kind: str
    dir: str
    attention: list[Attention]
    problems: list[HealthRow]


class _AccountCountsOptional(TypedDict, total=False):
    mcp: dict[str, int]


class AccountCounts(_AccountCountsOptional):
    schema_version: int
    accounts: dict[str, int]
    attention: dict[str, int]
    skipped: int


class Accounts(TypedDict):
    schema_version: int
    accounts: list[Account]
    skipped: list[Skipped]


class Agent(TypedDict):
    id: str
    name: str
    listed_as: str
    description: str
    path: str
    client: str
    account: str | None
    source: str
    origin: str | None
    state: str
    reason: Note | None
    fix: str | None
    shadowed_by: str | None
    warnings: list[Note]


class _AlsoInOptional(TypedDict, total=False):
    id: str


class AlsoIn(_AlsoInOptional):
    client: str
    account: str | None
    file: str


class _AttentionOptional(TypedDict, total=False):
    command: str
    fix: str
    server: str


class Attention(_AttentionOptional):
    code: str
    level: str
    message: str


class _ChangeOptional(TypedDict, total=False):
    grants_more: bool
    id: str
    line: int


class Change(_ChangeOptional):
    kind: str
    name: str
    client: str
    account: str | None
    file: str
    change: str
    fields: list[ChangedField]
    source: str
    origin: str | None
    state: str
    runs_something_new: bool
    also_in: list[AlsoIn]
    add_command: str | None
    add_note: str | None
    effect: str


class ChangedField(TypedDict):
    name: str
    change: str
    old: str | None
    new: str | None
    minor: bool


class Check(TypedDict):
    schema_version: int
    ok: bool
    folder: str
    servers: list[CheckedServer]
    not_checked: list[UncheckedServer]
    clients: list[CheckedClient]
    context: list[CheckedContext]
    skipped: list[Skipped]
    next: list[str]


class CheckedClient(TypedDict):
    client: str
    account: str | None
    version: str | None
    problems: list[HealthRow]


class CheckedContext(TypedDict):
    client: str
    account: str | None
    window_tokens: int
    skill_tokens: int
    agent_tokens: int
    with_project: bool


class _CheckedServerOptional(TypedDict, total=False):
    command: str
    detail: str
    detail_code: str
    fix: str
    tool_list: list[Tool]
    tools: int


class CheckedServer(_CheckedServerOptional):
    id: str | None
    name: str
    client: str
    account: str | None
    checked_with: str
    source: str | None
    file: str | None
    state: str
    warnings: list[Note]


class ClientContext(TypedDict):
    client: str
    account: str | None
    basis: str
    unit: str
    budget: int
    needed: int
    built_in: int
    items: list[ContextItem]
    dropped: list[str]
    duplicates: list[list[str]]
    fix: str | None


class Context(TypedDict):
    schema_version: int
    folder: str
    clients: list[ClientContext]
    skipped: list[Skipped]


class ContextItem(TypedDict):
    kind: str
    name: str
    path: str | None
    tokens: int
    skills: int
    agents: int
    dropped: int


class Diff(TypedDict):
    schema_version: int
    ok: bool
    snapshot: str | None
    taken_at: str | None
    between: list[str]
    changes: list[Change]
    not_compared: int
    skipped: list[Skipped]
    next: list[str]


class Doctor(TypedDict):
    schema_version: int
    ok: bool
    files_read: int
    skipped: list[Skipped]


class DoctorCounts(TypedDict):
    schema_version: int
    ok: bool
    files_read: int
    skipped: dict[str, int]


class _FileOptional(TypedDict, total=False):
    on_call: bool
    warnings: list[Note]


class File(_FileOptional):
    id: str
    name: str
    client: str
    account: str | None
    source: str
    origin: str | None
    file: str
    effect: str


class _FindingOptional(TypedDict, total=False):
    name: str


class Finding(_FindingOptional):
    file: str
    line: int
    client: str
    account: str | None
    server: str
    origin: str | None
    place: str
    git_tracked: bool | None
    committed: bool | None
    readable_by_others: bool
    fix: str
    accept_line: str


class Grid(TypedDict):
    columns: list[GridColumn]
    rows: list[GridRow]


class GridCell(TypedDict):
    state: str
    scope: str
    needs_attention: bool
    certain: bool
    ids: list[str]
    mark: str


class GridColumn(TypedDict):
    client: str
    account: str | None
    in_use: bool
    complete: bool


class GridRow(TypedDict):
    name: str
    cells: list[GridCell | None]


class Health(TypedDict):
    schema_version: int
    ok: bool
    rows: list[HealthRow]
    folder: str | None
    complete: bool


class _HealthRowOptional(TypedDict, total=False):
    account: str
    cause: int
    client: str
    command: str
    file: str
    fix: str
    line: int


class HealthRow(_HealthRowOptional):
    group: str
    name: str
    level: str
    message: str
    title: str
    code: str
    here: bool


class Hook(TypedDict):
    id: str
    event: str
    matcher: str | None
    type: str
    command: str | None
    arguments: int
    package: Package | None
    host: str | None
    runs: Runs
    file: str
    line: int | None
    secrets: list[Spot]
    client: str
    account: str | None
    source: str
    origin: str | None
    state: str
    reason: Note | None
    fix: str | None
    shadowed_by: str | None
    warnings: list[Note]


class Listing(TypedDict):
    schema_version: int
    servers: list[Server]
    skills: list[Skill]
    connectors: int
    skipped: list[Skipped]
    next: list[str]
    plugins: list[Plugin]
    projects: list[str]
    hooks: list[Hook]
    agents: list[Agent]
    clients_in_use: list[str]
    settings: list[Setting]
    files: list[File]


class Loaded(TypedDict):
    client: str
    account: str | None
    in_use: bool
    servers: int
    skills: int
    plugins: int
    hooks: int
    agents: int
    pending: int
    unknown: int
    hooks_known: bool


class _LocatorOptional(TypedDict, total=False):
    plugin_root: str


class Locator(_LocatorOptional):
    file: str
    format: str
    keys: list[str | int]


class _McpOptional(TypedDict, total=False):
    error: str
    error_code: str
    plugins: list[McpPlugin]
    via: str


class Mcp(_McpOptional):
    servers: list[McpServer]
    project_servers: int
    checked_at: str


class _McpPluginOptional(TypedDict, total=False):
    version: str


class McpPlugin(_McpPluginOptional):
    id: str
    enabled: bool


class _McpServerOptional(TypedDict, total=False):
    detail: str
    detail_code: str
    plugin: str
    source: str
    tools: int
    transport: str


class McpServer(_McpServerOptional):
    name: str
    target: str | None
    state: str


class Note(TypedDict):
    code: str
    message: str


class Overview(TypedDict):
    schema_version: int
    totals: Totals
    grid: Grid
    attention: list[Problem]
    folder: str
    here: list[Loaded]
    skipped: list[Skipped]
    next: list[str]


class Package(TypedDict):
    registry: str
    name: str
    version: str | None
    pinned: bool


class _PluginOptional(TypedDict, total=False):
    file: str
    line: int


class Plugin(_PluginOptional):
    id: str
    client: str
    account: str | None
    version: str | None
    origin: str | None
    state: str
    reason: Note | None
    fix: str | None
    shadowed_by: str | None
    warnings: list[Note]


class Problem(TypedDict):
    level: str
    name: str
    message: str
    command: str
    code: str
    more: int


class _ReviewOptional(TypedDict, total=False):
    changes: list[Change]
    may_hide_a_change: list[str]
    not_compared: int


class Review(_ReviewOptional):
    schema_version: int
    ok: bool
    kind: str
    servers: list[Server]
    hooks: list[Hook]
    skills: list[Skill]
    agents: list[Agent]
    plugins: list[Plugin]
    settings: list[Setting]
    files: list[File]
    problems: list[HealthRow]
    accepted_secrets: int
    bundled_not_searched: bool
    skipped: list[Skipped]
    unknown_folders: list[str]


class Runs(TypedDict):
    programs: list[str]
    scripts: list[str]
    packages: list[Package]
    hosts: list[str]
    variables: list[str]


class Secrets(TypedDict):
    schema_version: int
    files_read: int
    findings: list[Finding]
    skipped: list[Skipped]
    accepted: list[Finding]
    covered: str


class _ServerOptional(TypedDict, total=False):
    merged_from: list[Locator]


class Server(_ServerOptional):
    id: str
    name: str
    source: str
    origin: str | None
    transport: str
    command: str | None
    arguments: int
    host: str | None
    auth: str
    env_keys: list[str]
    header_keys: list[str]
    status: str
    file: str
    line: int | None
    fingerprint: str
    client: str
    account: str | None
    listed_as: str
    state: str
    reason: Note | None
    fix: str | None
    shadowed_by: str | None
    warnings: list[Note]
    secrets: list[Spot]
    package: Package | None
    launcher_host: str | None
    runs: Runs
    locator: Locator | None


class _SettingOptional(TypedDict, total=False):
    belongs_to: str
    on_call: bool
    runs: Runs
    warnings: list[Note]


class Setting(_SettingOptional):
    id: str
    name: str
    client: str
    account: str | None
    source: str
    origin: str | None
    file: str
    line: int | None
    effect: str
    shown: list[str]


class SharedHealth(TypedDict):
    schema_version: int
    ok: bool
    complete: bool
    heads: Version
    system: str
    kernel: Version | None
    problems: list[SharedProblem]
    left_out: int


class SharedProblem(TypedDict):
    level: str
    code: str
    subject: int
    kind: str | None
    client: str | None
    account: int | None
    scope: str | None
    here: bool


class Skill(TypedDict):
    id: str
    name: str
    description: str
    source: str
    origin: str | None
    frontmatter_keys: list[str]
    files: dict[str, int]
    path: str
    fingerprint: str
    client: str
    account: str | None
    listed_as: str
    kind: str
    state: str
    reason: Note | None
    fix: str | None
    shadowed_by: str | None
    warnings: list[Note]
    same_file_as: str | None


class _SkippedOptional(TypedDict, total=False):
    column: int
    fix: str
    line: int


class Skipped(_SkippedOptional):
    path: str
    reason: str
    code: str
    clients: list[str]


class Snapshot(TypedDict):
    schema_version: int
    name: str
    taken_at: str
    path: str
    items: int
    replaced: bool
    removed: list[str]
    skipped: list[Skipped]


class _SpotOptional(TypedDict, total=False):
    name: str


class Spot(_SpotOptional):
    place: str


class Summary(TypedDict):
    schema_version: int
    servers: dict[str, int]
    skills: dict[str, int]
    states: dict[str, int]
    plugins: int
    connectors: int
    skipped: int
    secrets: int
    distinct_skills: int
    distinct_skills_by_source: dict[str, int]


class Tool(TypedDict):
    name: str | None
    read_only: bool | None
    destructive: bool | None


class Totals(TypedDict):
    servers: int
    skills: int
    plugins: int
    hooks: int
    agents: int
    connectors: int
    projects: int
    secrets: int
    files_read: int
    files_not_opened: int


class UncheckedServer(TypedDict):
    id: str
    name: str
    client: str
    account: str | None
    state: str
    reason: str


class Version(TypedDict):
    major: int
    minor: int
    patch: int


class Why(TypedDict):
    schema_version: int
    name: str
    active: bool
    certain: bool
    servers: list[Server]
    skills: list[Skill]
    plugins: list[Plugin]
    skipped: list[Skipped]
    next: list[str]
    hooks: list[Hook]
    agents: list[Agent]
    clients_in_use: list[str]
